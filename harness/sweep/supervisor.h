// The supervisor owns the run folder and the deadlines, and never opens a device. A driver that
// crashes or hangs therefore costs the cell that its worker had announced, and no more.
#pragma once

#include "harness/sweep/link.h"
#include "harness/sweep/store.h"

#include <stdint.h>

typedef struct {
    uint64_t seed;
    unsigned repeat;
    bool has_budget;        // whether cells that are not required may be skipped for time
    double budget_seconds;  // for each experiment; 0 for its own share
    double timeout_seconds; // for one step of a cell; 0 to go by its size
    json_t *kernel;         // the user's, as kernel_file_json gives it; or NULL
} sweep_settings;

// `devices` gets the chosen device, and after it the host if that is another.
sf_status ask_for_devices(worker_link *link, const char *id, json_t **devices);

// Gives every key a row in the store.
sf_status supervise(worker_link *link, run_store *store, const json_t *keys,
                    const sweep_settings *settings);
