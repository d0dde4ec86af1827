// A loop around one primitive, timed at two lengths. The difference leaves out the launch and all
// else that happens once.
#pragma once

#include "harness/measure/cell.h"

typedef struct primitive_loop primitive_loop;

typedef struct {
    const char *name;
    const char *kernel_name; // in kernels/templates/probe/
    // What a thread is left with after so many rounds; NULL for sums of tickets.
    uint32_t (*expected)(const primitive_loop *loop, uint32_t thread, uint32_t rounds);
    unsigned needs; // SF_FEATURE_ flags
    bool by_group_size;
    bool uses_warps;
    bool fills_device; // or else one group runs
    bool shares_counter;
    enum { ROUNDS_IN_KERNEL, LAUNCH_PER_ROUND, WAIT_PER_ROUND } repeats;
} primitive;

// NULL past the last, or for an unknown name.
const primitive *primitive_at(size_t position);
const primitive *primitive_find(const char *name);

extern const cell_functions primitive_cell;
