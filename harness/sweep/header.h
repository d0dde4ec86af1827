#pragma once

#include "harness/sweep/supervisor.h"

// The content of run.json for a new run. It names no host, user or path.
json_t *make_run_header(json_t *command, json_t *devices, const json_t *keys,
                        const sweep_settings *settings);
