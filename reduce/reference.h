// The CPU reference, which shares no code with the operators' templates, and the test of a result.
#pragma once

#include "sync/operator.h"

typedef struct {
    bool exists;       // false for an integer that does not fit, or the extreme of nothing
    sf_value value;    // a floating-point sum is rounded once, to f64
    double magnitude;  // of a floating-point sum: the sum of its terms' absolute values
    bool all_finite;   // likewise: no element is infinite or NaN
    uint64_t products; // that a variant rounds before it adds them
    bool is_element;   // so even the sign of a zero has to match
} sf_reference;

typedef struct {
    bool right;
    double error; // absolute
    double bound;
} sf_judgement;

// `partners` is the second input of a dot product.
sf_status sf_reference_compute(const sf_operator *op, const void *elements, const void *partners,
                               uint64_t count, sf_reference *reference);

// `depth` is the longest chain of roundings that led to `value`; 0 demands the exact answer.
sf_judgement sf_reference_judge(const sf_reference *reference, sf_value value, uint64_t depth);
