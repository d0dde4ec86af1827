// Limits on what a right kernel may cost, as `check --limit` gives them.
#pragma once

#include "kernels/runtime/sim/sim.h"

#include <jansson.h>

enum { COUNT_KINDS = sizeof(sf_sim_counts) / sizeof(uint64_t) };

typedef struct {
    const char *text; // as the user wrote it; NULL if there are no limits
    uint64_t size;    // of the run that is counted
    bool has_size;
    uint64_t most[COUNT_KINDS];
    bool is_set[COUNT_KINDS];
} count_limits;

typedef struct {
    uint64_t size; // 0 if nothing was counted
    sf_sim_counts counts;
    bool has_warp_calls; // OpenCL has none to count
} counted_run;

const char *count_name(size_t kind);

// Of NAME=N,... The text may be NULL.
sf_status parse_limits(const char *text, count_limits *limits);

// Says which counts are above their limits, and what usually causes that. NULL if none is.
const char *explain_excess(const count_limits *limits, const counted_run *run);

// Fails if the kernel takes too few elements for its counts to mean anything, unless it is over a
// limit even so.
sf_status check_counted_size(const count_limits *limits, const counted_run *run,
                             uint64_t group_size);

// For a run that was not counted, these print nothing and give null.
void print_counts(const count_limits *limits, const counted_run *run);
json_t *counts_json(const count_limits *limits, const counted_run *run);
