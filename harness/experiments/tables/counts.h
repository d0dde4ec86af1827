// A row's counts from the simulated GPU, as the cells of a sheet.
#pragma once

#include "harness/experiments/tables/table.h"

#define COUNTS_HEADER                                                                              \
    "launches|barriers|warp syncs|shuffles|atomics|fences|sectors|conflicts|divergent|work|depth"
#define COUNTS_LEGEND                                                                              \
    "On the simulated GPU, with 32 lanes and 32 banks. docs/simulator.md defines each count."

void add_counts(document_sheet *sheet, const run_row *row);
