// A sum of floats, or of their products, as one long integer. It is an sf_exact with room for
// products at both ends. Nothing here depends on the rounding mode or on flush-to-zero.
#pragma once

#include "sync/operator.h"

enum { SF_LONG_SUM_WORDS = 2 * SF_EXACT_WORDS };

// All-zero bytes are the empty sum.
typedef struct {
    uint64_t words[SF_LONG_SUM_WORDS]; // two's complement, the lowest first
    uint64_t seen;                     // as in an sf_exact
    // How far off huge terms that were rounded may be. While the true sum might still be finite,
    // the rounded one is.
    long double doubt;
} sf_long_sum;

// Adds value * 2^scale, where the scale is not negative.
void sf_long_sum_add(sf_long_sum *sum, double value, int scale);
void sf_long_sum_merge(sf_long_sum *sum, const sf_long_sum *other);
double sf_long_sum_round(const sf_long_sum *sum, sf_type type);

// `other` must be a sum of elements, since an sf_exact cannot hold every product.
void sf_exact_add_long(sf_exact *sum, const sf_long_sum *other);
