// Reports read nothing but their runs' folders.
#pragma once

#include "kernels/runtime/status.h"

// Writes the files of one run, or of several side by side, into `out`. If `prints`, the main tables
// go to standard output.
sf_status report_runs(char *const *folders, size_t count, const char *out, bool prints);
