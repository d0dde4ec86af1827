// The supervisor owns the run folder and the deadlines, and never opens a device. A driver that
// crashes or hangs therefore costs the cell that its worker had announced, and no more.
#pragma once

#include "harness/sweep/budget.h"
#include "harness/sweep/link.h"
#include "harness/sweep/store.h"

// Gives every key a row in the store.
sf_status supervise(worker_link *link, run_store *store, const GArray *keys,
                    const sweep_settings *settings);
