// A schedule is the host's half of a grid stage: which launches it takes, on which buffers.
#pragma once

#include "sync/variant.h"

// The slowest shrinking, by 2 per pass, takes 32.
enum { SF_MAX_PASSES = 40, SF_SCRATCH_BUFFERS = 2 };

typedef enum { SF_INPUT, SF_SCRATCH_0, SF_SCRATCH_1, SF_RESULT, SF_COUNTER } sf_place;

// Its kernel takes (source, offset, count, target), and then the `extra` buffers.
typedef struct {
    const char *kernel_name;
    uint64_t count;
    uint64_t groups;
    sf_place source;
    sf_place target;
    sf_place extra[2]; // up to the first SF_INPUT
} sf_pass;

typedef struct {
    sf_pass passes[SF_MAX_PASSES];
    unsigned pass_count;
    uint64_t scratch_slots[SF_SCRATCH_BUFFERS]; // in accumulators
    uint64_t result_slots;                      // the host combines them if there are several
    bool needs_counter;                         // zero before each run, and left so by the kernel
    uint64_t depth;                             // the longest chain of `combine` in all of it
} sf_layout;

// What decides the size of a grid.
typedef struct {
    const sf_variant *variant;
    size_t element_bytes;
    uint64_t resident_groups;
} sf_grid_rule;

struct sf_schedule {
    const char *first_kernel;
    bool repeats_passes;
    void (*lay_out)(const sf_grid_rule *rule, uint64_t count, sf_layout *layout);
};

extern const sf_schedule sf_schedule_recursive;
extern const sf_schedule sf_schedule_host;
extern const sf_schedule sf_schedule_last;
