// How a variant is drawn. That depends on its name alone, so it looks the same in every figure.
#pragma once

#include "harness/base/numbers.h"

// A label may end in @DEVICE, which changes only the dashes.
const char *colour_of(const char *label);
// gnuplot's options for its line and points.
short_text style_of(const char *label);
