// The cells of `rank`, and the input that they share. All results are exact, so one input serves
// both checks.
#pragma once

#include "harness/experiments/shapes.h"
#include "harness/measure/cell.h"
#include "pointer_jump/jump.h"

#define CHASE_VARIANT "chase"

// The variants of a device take turns on one plan: their scratch buffers would not fit side by
// side.
typedef struct {
    sf_buffer next;
    sf_buffer results;
    sf_jump_plan *plan;
} rank_buffers;

typedef struct {
    const shape *form;
    uint64_t count;
    uint32_t head;
    sf_buffer expected; // on the host
    rank_buffers on_host;
    rank_buffers on_device;
} rank_workload;

// Close it even if this fails.
sf_status rank_workload_open(rank_workload *input, sf_device *host, const shape *form,
                             uint64_t count, uint64_t seed);
void rank_workload_close(rank_workload *input);

// The variant that the key names.
extern const cell_functions rank_variant_cell;
// The serial chase at its best: it is told the head, and checks nothing.
extern const cell_functions rank_chase_cell;
// One independent jump per node.
extern const cell_functions rank_roof_cell;
