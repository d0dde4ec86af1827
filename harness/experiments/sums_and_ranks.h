// The input of an experiment that has sums and rankings, and perhaps scans.
#pragma once

#include "harness/experiments/rank_cells.h"
#include "harness/experiments/reductions.h"
#include "harness/experiments/scan_cells.h"

typedef struct {
    union {
        workload sum;
        rank_workload list;
        scan_workload scan;
    };
    void (*close)(void *shared);
} sum_or_list;

double sum_or_list_bytes_needed(const cell_key *key, const run_device *device);
sf_status open_sum_or_list(void *shared, const cell_key *key, sf_device *host, uint64_t seed);
void close_sum_or_list(void *shared);

// The batch of a sum, turned into that of ranking a random list of the same length.
cell_key as_ranking(cell_key batch);

#define ON_SUMS_AND_RANKS                                                                          \
    .shared_bytes = sizeof(sum_or_list), .open_batch = open_sum_or_list,                           \
    .close_batch = close_sum_or_list, .host_bytes_needed = sum_or_list_bytes_needed
