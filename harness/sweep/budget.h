// What a sweep has the time and the memory for.
#pragma once

#include "harness/base/support.h"
#include "harness/experiments/experiment.h"
#include "harness/sweep/progress.h"
#include "harness/sweep/supervisor.h"

typedef struct {
    worker_link *link;
    run_store *store;
    const json_t *keys;
    const sweep_settings *settings;
    json_t *done; // an index of the rows
    progress progress;
    const experiment *study;
    bool is_near_ulimit; // the worker is, in this batch
    double study_start_ns;
    double counted_ns; // the time up to here is in the header's costs
} supervision;

static inline const experiment *experiment_of(const json_t *key) {
    return experiment_find(text_field(key, "experiment"));
}

// Of the host's memory.
double bytes_needed(const json_t *key, const json_t *device);

// SF_NO_MEMORY if the host has too little for the cell.
sf_status check_memory(const json_t *key, const json_t *device);

double time_left_ns(const supervision *sweep);

// For those of a batch's cells that must be skipped. A new array.
json_t *rows_over_budget(const supervision *sweep, const json_t *pending);
