// The sum of floating-point numbers, or of their products, with a single rounding at the end.
#pragma once

#include "sync/operator.h"

enum { SF_POSITIONS = 2 * 2048 + 64 }; // of a product's two halves

// It starts as zeros.
typedef struct {
    unsigned __int128 bins[2][SF_POSITIONS]; // by sign and position, the positive ones first
    double not_finite;                       // the sum of the terms that have such a factor
    bool has_terms;
    bool has_plus_sign;
} sf_reference_terms;

typedef struct {
    double rounded;        // to the elements' type, to nearest, ties to even
    double precise;        // to f64
    long double magnitude; // the sum of the finite terms' absolute values
    bool all_finite;       // of the elements
} sf_reference_sum;

// With `partners`, the terms are the exact products.
void sf_reference_add_terms(sf_reference_terms *terms, sf_type type, const void *elements,
                            const void *partners, uint64_t count);
void sf_reference_merge_terms(sf_reference_terms *terms, const sf_reference_terms *others);
sf_reference_sum sf_reference_round(const sf_reference_terms *terms, sf_type type);
