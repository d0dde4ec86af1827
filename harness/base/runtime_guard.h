// A runtime that lacks disk or memory aborts the process, or exits with the code that means a wrong
// result. While this guard is on, that becomes a device failure, with its cause.
#pragma once

#include "kernels/runtime/status.h"

#include <stdbool.h>

void guard_against_runtimes(bool is_on);

// `devices`, with no guard.
#define TRY_RUNTIMES_COMMAND "try-runtimes"

// Before a device is opened. Under a memory limit, it fails if that would end the process.
sf_status try_runtimes(void);
