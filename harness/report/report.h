#pragma once

#include "kernels/runtime/status.h"

// Prints a run's tables, and writes report.md, report.csv and the figures into its folder. It reads
// nothing but that folder.
sf_status report_run(const char *folder);
