// A cell is one figure of a table. Everything that gets a time goes through these functions.
#pragma once

#include "kernels/runtime/device.h"

#include <jansson.h>

typedef enum {
    INPUT_KNOWN, // has an answer that must come out exactly
    INPUT_REAL,  // has an answer that must come out within an error bound
    INPUT_KINDS,
} input_kind;

enum { MOST_DEVICES = 16 }; // in one sweep

typedef struct cell cell;

typedef struct {
    // Compiles and allocates, and fills in `state`, `ran` and the fields from `settings` on.
    sf_status (*prepare)(cell *self);
    // Untimed: puts the input in place and poisons the outputs.
    sf_status (*reset)(cell *self, input_kind input);
    sf_status (*run)(cell *self);
    // Whether the latest run was right. If not, sf_last_error says how.
    bool (*verify)(cell *self, input_kind input);
    // Follows `prepare`, even one that failed.
    void (*release)(cell *self);
} cell_functions;

struct cell {
    const cell_functions *functions;
    const json_t *key;
    sf_device *device;
    void *shared; // by the cells of one batch, such as their input
    void *state;
    json_t *ran;
    json_t *metrics;
    // A probe may list several ways to run, as objects. All take their turns, and the fastest gets
    // the row. `setting` is the one to use now.
    json_t *settings;
    size_t setting;
    // Or it lists a short and a long loop, which differ by this many rounds. The long one gets the
    // row, with the time of one round.
    uint64_t rounds_between;
    unsigned checks[INPUT_KINDS]; // runs on each input before any is timed, if more than one
    bool is_untimed;              // like all on a simulated device
    // If not, it is timed on the known input: an error bound alone would let too much pass.
    bool bits_repeat;
};
