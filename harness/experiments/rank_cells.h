// The cells of `rank` and `subtree`, and the input that they share. All results are exact, so one
// input serves both checks.
#pragma once

#include "harness/data/run_header.h"
#include "harness/experiments/arrays.h"
#include "harness/experiments/shapes.h"
#include "pointer_jump/jump.h"

#define CHASE_VARIANT "chase"
#define WALK_VARIANT "walk"
#define SHAPE_PARAMETER "shape"

typedef struct {
    sf_jump_task task;
    uint32_t head;
    shared_array next, weights, expected, results;
    // For the host and the device. Their variants take turns on one plan, as the scratch buffers
    // would not fit side by side.
    sf_jump_plan *plans[2];
} rank_workload;

sf_jump_task task_of(const cell_key *key);

sf_status open_rank_batch(void *shared, const cell_key *key, sf_device *host, uint64_t seed);
void close_rank_batch(void *shared);
double rank_bytes_needed(const cell_key *key, const run_device *device);

// The variant that the key names.
extern const cell_functions rank_variant_cell;
// The serial chase at its best: it is told the head, and checks nothing.
extern const cell_functions rank_chase_cell;
// The serial baseline for any shape.
extern const cell_functions rank_walk_cell;
// One independent jump per node.
extern const cell_functions rank_roof_cell;
