// The sum of floating-point numbers with a single rounding, at the end.
#pragma once

#include "sync/operator.h"

typedef struct {
    double rounded;   // to the elements' type, to nearest, ties to even
    double precise;   // to f64
    double magnitude; // the sum of the finite elements' absolute values
    bool all_finite;
} sf_reference_sum;

// With `partners`, of the products, which are exact unless they leave the range of f64.
sf_status sf_sum_exactly(sf_type type, const void *elements, const void *partners, uint64_t count,
                         sf_reference_sum *sum);
