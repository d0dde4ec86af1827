// The CPU reference, which shares no code with the operators' templates, and the test of a result.
#pragma once

#include "reduce/reference_sum.h"

typedef struct {
    bool exists;           // false for an integer that does not fit, or the extreme of nothing
    sf_value value;        // a floating-point sum is rounded once, to f64
    long double magnitude; // of a floating-point sum: the sum of its terms' absolute values
    bool all_finite;       // likewise: no element is infinite or NaN
    uint64_t products;     // that a variant rounds before it adds them
    bool is_element;       // so even the sign of a zero has to match
    double rounded;        // a floating-point sum, to its own type
} sf_reference;

// Takes the input in parts. It starts as zeros, with `op` set.
typedef struct {
    const sf_operator *op;
    uint64_t count;
    sf_reference_terms terms;
    __int128 sum;
    int64_t wraps; // of `sum`, around 2^128
    sf_value best;
    uint64_t best_index;
} sf_running_reference;

typedef struct {
    bool right;
    double error; // absolute
    double bound;
} sf_judgement;

// `partners` is the second input of a dot product.
void sf_running_reference_add(sf_running_reference *running, const void *elements,
                              const void *partners, uint64_t count);
sf_reference sf_running_reference_result(const sf_running_reference *running);

// Both at once, for a built-in operator.
sf_reference sf_reference_of(const sf_operator *op, const void *elements, const void *partners,
                             uint64_t count);

// `depth` is the longest chain of roundings that led to `value`; 0 demands the correctly
// rounded answer.
sf_judgement sf_reference_judge(const sf_reference *reference, sf_value value, uint64_t depth);
