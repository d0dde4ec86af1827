#pragma once

#include "harness/measure/cell.h"

// The variant that the key names, on a shared `workload`.
extern const cell_functions reduction_cell;
