// The correctly rounded sum of f32 and f64: the same bits for any order and any split of the input.
// Nothing here depends on the caller's rounding mode or on flush-to-zero.
#pragma once

#include "sync/operator.h"

// The 2098 bits that f64 spans, a sign, and room for 2^77 of the largest elements.
enum { SF_EXACT_WORDS = 34 };

// All-zero bytes are the empty sum. It may be copied freely.
typedef struct {
    uint64_t words[SF_EXACT_WORDS]; // two's complement, in units of 2^-1074, the lowest first
    uint64_t seen;                  // flags for what a number cannot say
} sf_exact;

// `type` is SF_F32 or SF_F64, and one sum may take both. A long input uses every core.
void sf_exact_add(sf_exact *sum, sf_type type, const void *elements, uint64_t count);

void sf_exact_merge(sf_exact *sum, const sf_exact *other);

// To the nearest value of `type`, ties to even. A sum of exactly zero is -0 only if it has elements
// and all are -0. Every NaN has the same bits.
double sf_exact_round(const sf_exact *sum, sf_type type);

// If so, an infinite result means that the sum is too large for its type.
bool sf_exact_all_finite(const sf_exact *sum);
