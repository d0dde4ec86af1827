// The cells of running sums: our variants, CUB's, and the copy that is their roof.
#pragma once

#include "harness/data/run_header.h"
#include "harness/experiments/arrays.h"
#include "sync/operator.h"

#define SCAN_OP "scan"

static inline bool is_scan(const cell_key *key) { return text_is(key->op, SCAN_OP); }

typedef struct {
    const sf_operator *op;
    uint64_t count, seed;
    shared_array elements, results;
    optional_count known_checksum; // of results that were judged right, which all must match
} scan_workload;

double scan_bytes_moved(const cell_key *key);
double scan_bytes_needed(const cell_key *key, const run_device *device);
sf_status open_scan_batch(void *shared, const cell_key *key, sf_device *host, uint64_t seed);
void close_scan_batch(void *shared);

extern const cell_functions scan_variant_cell, scan_cub_cell, scan_roof_cell;
