// A plan is device work as data: buffers, and a list of passes. An algorithm is a function that
// builds one, and sync/executor.h runs any of them on any back end.
#pragma once

#include "kernels/runtime/device.h"

typedef enum {
    SF_SCRATCH,  // may be freed between runs
    SF_RESULTS,  // stays
    SF_COUNTERS, // stays, starts at zero, and is never poisoned
} sf_buffer_role;

// The builder gives it a place, as zeros, and the executor allocates and frees its memory.
typedef struct sf_plan_buffer {
    sf_buffer buffer;
    uint64_t bytes; // that the passes use
    sf_memory memory;
    sf_buffer_role role;
    void *on_host; // the latest copy that was read back
    struct sf_plan_buffer *next;
    bool is_listed;
} sf_plan_buffer;

typedef struct {
    // The plan copies the values among its arguments, and keeps pointing at the buffers.
    sf_launch launch;
    sf_plan_buffer *resets; // to zero, before the launch; may be NULL

    // In a stretch that repeats: a word inside one of the values, and what each round adds to it.
    const uint32_t *advances;
    int32_t step;
    // The stretch ends after this pass if it has left that word of the counters as it was.
    sf_plan_buffer *watches;
    unsigned watched_word;
} sf_pass;

enum { SF_PASS_VALUE_BYTES = 96 };

typedef struct {
    sf_pass pass;
    _Alignas(8) unsigned char values[SF_PASS_VALUE_BYTES]; // each at a multiple of 8, in order
    size_t advanced_at;                                    // among them
    uint32_t first_word;
    // The first pass of a stretch says how many passes that has, and how often it runs at most.
    unsigned stretch;
    uint32_t rounds;
} sf_planned_pass;

// It starts as zeros, with `device` set, and ends with sf_release_plan.
typedef struct {
    sf_device *device;
    sf_plan_buffer *buffers;
    sf_planned_pass *passes;
    unsigned pass_count;
    unsigned room;
    bool replays;    // its launches from a recording; then it has no watches
    bool may_replay; // likewise, once it has run unchanged for a while
    void *recording;
    unsigned unchanged_runs;
    unsigned forgotten; // recordings

    // Of the latest run: how many watching passes ran, and whether one ended its stretch.
    uint32_t watched;
    bool has_stopped;
} sf_device_plan;

// Makes it one of the plan's buffers, or changes its size. Growing loses what it holds.
const sf_buffer *sf_need_buffer(sf_device_plan *plan, sf_plan_buffer *buffer, uint64_t bytes,
                                sf_memory memory, sf_buffer_role role);

// SF_UNSUPPORTED if the device cannot launch it. A launch with no groups is left out.
sf_status sf_add_pass(sf_device_plan *plan, const sf_pass *pass);

// The latest `passes` become a stretch that runs up to `rounds` times.
void sf_repeat_passes(sf_device_plan *plan, unsigned passes, uint32_t rounds);

// For building anew. The buffers stay, and so a plan that needs no more allocates nothing.
void sf_clear_passes(sf_device_plan *plan);

// A recording has the buffers' addresses in it, so this follows any change to one.
void sf_forget_recording(sf_device_plan *plan);

// The bytes that a value takes among a pass's values.
static inline size_t sf_value_room(const sf_argument *argument) {
    return argument->value ? (argument->bytes + 7) / 8 * 8 : 0;
}
