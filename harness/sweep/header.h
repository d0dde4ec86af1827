#pragma once

#include "harness/sweep/budget.h"

// The header of a new run. It names no host, user or path.
run_header make_run_header(const char *command, GArray *devices, const GArray *keys,
                           const sweep_settings *settings);
