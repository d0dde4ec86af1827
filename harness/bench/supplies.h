// The memory and the files that cases get.
#pragma once

#include "kernels/runtime/status.h"

sf_status open_supplies(void);
// After each case. The memory is kept for the next, as fresh pages take longer than most cases.
void take_supplies_back(void);
void close_supplies(void);
