// What the experiments on reductions have in common.
#pragma once

#include "harness/experiments/experiment.h"
#include "sync/operator.h"

// Appends a batch for each timing, operator, type and size, with the roof. `usual` stands in for
// what `grid` leaves open, and is released.
void list_reductions(const char *name, const sweep_grid *grid, sweep_grid usual,
                     const json_t *device, json_t *keys);

// For an experiment of resident kernels with its own choice of variants: whether the options leave
// anything of it.
bool admits_kernel_study(const sweep_grid *grid, const json_t *device);

// For one that repeats a single published measurement: it is part of a sweep that is not narrowed.
bool admits_fixed_study(const sweep_grid *grid, const json_t *device);

sf_status operator_of(const json_t *key, const sf_operator **op);
bool is_reduction_variant(const char *name);
double reduction_bytes_needed(const json_t *key, const json_t *device);
sf_status open_reduction_batch(const json_t *key, sf_device *host, uint64_t seed, void **shared);
void close_reduction_batch(const json_t *key, void *shared);
const cell_functions *reduction_functions_for(const json_t *key);

#define ON_REDUCTIONS                                                                              \
    .largest_size = SF_MAX_ELEMENTS, .knows_variant = is_reduction_variant,                        \
    .host_bytes_needed = reduction_bytes_needed, .open_batch = open_reduction_batch,               \
    .close_batch = close_reduction_batch, .functions_for = reduction_functions_for
