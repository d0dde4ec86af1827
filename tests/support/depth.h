// An operator whose result is the longest chain of roundings that a sum of floats would have had
// in its place.
#pragma once

#include "sync/operator.h"

// The size of the elements shapes the loads, and their values do not matter.
extern const sf_operator depth_meter_i32, depth_meter_i64;
