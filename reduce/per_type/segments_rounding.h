// From the totals of op/bounded.cl to correctly rounded results.
//
// Their bound cannot settle an exact tie, and a third of the sums of four random numbers are ties.
// But all terms are multiples of some power of two, their grain, and so are all sums of them. Those
// below 2^53 grains fit an f64. So while the drift is below that, nothing was lost at all, and the
// total can simply be rounded.
#pragma once

#include "reduce/per_type/segments_totals.h"
#include "reduce/sums.h"

#include <float.h>

#if ELEMENT_BITS == 32
typedef u32 bits_t;
#else
typedef u64 bits_t;
#endif

typedef union {
    element_t value;
    bits_t bits;
} float_bits_t;

FUNCTION const sf_operator *whole_array_form(const sf_segment_job *job) {
    return &sf_bounded_form(job->op)->op;
}

// What clearing the lowest bit takes away, or a little less for a power of two. One less than its
// bits keeps the order, except that a zero, which suits any grain, comes last.
FUNCTION bits_t grain_key(element_t value) {
    float_bits_t size = {absolute(value)};
    float_bits_t cleared = {.bits = size.bits & (size.bits - 1)};
    return (float_bits_t){size.value - cleared.value}.bits - 1;
}

FUNCTION f64 grain_of(const element_t *elements, batch_t batch, index_t stride) {
    bool is_contiguous = batch.width == stride;
    index_t rows = is_contiguous ? 1 : batch.rows;
    index_t width = is_contiguous ? batch.rows * batch.width : batch.width;
    bits_t least = ~(bits_t)0;
    for (index_t row = 0; row < rows; row++) {
        for (index_t i = 0; i < width; i++) {
            bits_t key = grain_key(elements[batch.begin + row * stride + i]);
            least = key < least ? key : least;
        }
    }
    return least == ~(bits_t)0 ? INFINITY : (float_bits_t){.bits = least + 1}.value;
}

// One bit is left for the roundings of the drift itself.
FUNCTION f64 most_exact_drift(const sf_segment_job *job, batch_t batch) {
    f64 grain = grain_of(job->inputs[0], batch, job->layout.stride);
#ifdef TWO_INPUTS
    grain *= grain_of(job->inputs[1], batch, job->layout.stride);
    if (grain < DBL_MIN) // what a product loses may have underflowed
        return 0;
#endif
    return grain * 0x1p52;
}

FUNCTION element_t rounded(accumulator_t total) {
#if ELEMENT_BITS == 32
    return (f32)total.sum;
#else
    return total.lost == 0 ? total.sum : total.sum + total.lost;
#endif
}

FUNCTION bool is_exact(accumulator_t total, f64 most_drift) {
    return (total.drift < most_drift) & (absolute(rounded(total)) < INFINITY);
}

FUNCTION bool settles(sf_segment_job *job, accumulator_t total, batch_t batch, index_t i) {
    double value;
    bool is_settled = sf_bounded_form(job->op)->settle(&total, batch.rows * batch.width, &value);
    ((element_t *)job->results)[batch.first + i] = (element_t)value;
    return is_settled && isfinite(value);
}

// Finding the grain reads the elements again, and ties are rare among long sums.
FUNCTION bool settles_as_long(sf_segment_job *job, const totals_t *totals, batch_t batch) {
    enum { SHORT = 128 };
    bool are_settled = batch.rows * batch.width > SHORT * batch.count;
    for (index_t i = 0; are_settled && i < batch.count; i++)
        are_settled = settles(job, get(totals, batch.at + i), batch, i);
    return are_settled;
}

FUNCTION void deliver(sf_segment_job *job, const totals_t *totals, batch_t batch) {
    if (settles_as_long(job, totals, batch))
        return;
    element_t *results = (element_t *)job->results + batch.first;
    f64 most_drift = most_exact_drift(job, batch);
    u64 in_doubt = 0;
    INDEPENDENT
    for (index_t i = 0; i < batch.count; i++) {
        results[i] = rounded(get(totals, batch.at + i));
        in_doubt += !is_exact(get(totals, batch.at + i), most_drift);
    }
    for (index_t i = 0; in_doubt && i < batch.count; i++) {
        accumulator_t total = get(totals, batch.at + i);
        if (!is_exact(total, most_drift) && !settles(job, total, batch, i))
            results[i] = (element_t)sf_exact_segment(job, batch.first + i);
    }
}
