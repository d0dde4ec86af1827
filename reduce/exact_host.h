// The exact sum, or dot product, on the host's cores.
#pragma once

#include "reduce/long_sum.h"

// Adds to `sum`. `op` is `sum` or `dot`, of a floating-point type.
void sf_exact_on_host(const sf_operator *op, const void *const *inputs, uint64_t count,
                      sf_long_sum *sum);
