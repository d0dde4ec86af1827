#pragma once

#include "harness/measure/cell.h"

// The contender that the key names, on a shared `workload`.
extern const cell_functions reduction_cell;
