// Operators that add floats, or their products, with more care than `sum` and `dot` do. The
// functions take one of those two, of a floating-point type.
#pragma once

#include "reduce/long_sum.h"

// Its accumulator has several parts, which the host joins without rounding.
typedef struct {
    sf_operator op;
    // Adds them to `sum`. `depth` is the longest chain of roundings behind them.
    void (*join)(const void *total, uint64_t depth, sf_long_sum *sum);
    // The chain of plain roundings that is as accurate as a chain of its own; NULL if they are
    // alike.
    uint64_t (*depth_of)(uint64_t depth);
} sf_sum_in_parts;

// It never overflows on the way, and is what `auto` runs.
const sf_sum_in_parts *sf_guarded_form(const sf_operator *op);
const sf_sum_in_parts *sf_compensated_form(const sf_operator *sum);

typedef struct {
    sf_operator op;
    // Whether the total of `count` terms proves that `rounded` is the correctly rounded result.
    bool (*settle)(const void *total, uint64_t count, double *rounded);
    // Whether a total of the host's own loops shows that the result is this infinity or NaN.
    bool (*is_special)(const void *total, double *special);
} sf_bounded_sum;

const sf_bounded_sum *sf_bounded_form(const sf_operator *op);
