// What Oclgrind's plugin `counter` tells the process that it is loaded into. Groups run one after
// the other, and each work-item runs up to its next barrier.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    COUNTER_ACCESS,
    COUNTER_ATOMIC,
    COUNTER_FENCE,
    COUNTER_BARRIER,
    COUNTER_GROUP_BEGINS,
    COUNTER_GROUP_ENDS,
    COUNTER_LAUNCH_ENDS,
} counter_event_kind;

typedef struct {
    counter_event_kind kind;
    uint64_t item; // in its group; when that begins, its number of work-items
    const void *instruction;
    uint64_t address, bytes;
    bool is_local;
    bool writes;           // a plain access does
    uint64_t offset, room; // in its buffer or array, and the size of that; 0 if it is in none
} counter_event;

typedef void counter_listener(const counter_event *event);

// The plugin's variable, which points at one.
#define COUNTER_LISTENER "syncfold_counter_listener"
