// From the totals of op/bounded.cl to correctly rounded results.
//
// Their bound cannot settle an exact tie, and a third of the sums of four random numbers are ties.
// But all terms are multiples of some power of two, their grain, and so are all sums of them. Those
// below 2^53 grains fit an f64. So while the drift is below that, nothing was lost at all, and the
// total can simply be rounded.
#pragma once

#include "reduce/per_type/segments_totals.h"

#include <float.h>
#include <string.h>

typedef union {
    element_t value;
    bits_t bits;
} float_bits_t;

// What clearing the lowest bit takes away, or a little less for a power of two. One less than its
// bits keeps the order, except that a zero, which suits any grain, comes last.
FUNCTION bits_t grain_key(element_t value) {
    float_bits_t size = {absolute(value)};
    float_bits_t cleared = {.bits = size.bits & (size.bits - 1)};
    return (float_bits_t){size.value - cleared.value}.bits - 1;
}

FUNCTION bits_t lower(bits_t one, bits_t other) { return one < other ? one : other; }

FUNCTION f64 grain_of(const element_t *elements, batch_t batch, index_t stride) {
    bool is_contiguous = batch.width == stride;
    index_t rows = is_contiguous ? 1 : batch.rows;
    index_t width = is_contiguous ? batch.rows * batch.width : batch.width;
    bits_t least = ~(bits_t)0, lanes[LANES];
    memset(lanes, 0xff, sizeof lanes);
    for (index_t row = 0; row < rows; row++) {
        const element_t *next = elements + batch.begin + row * stride, *end = next + width;
        for (; end - next >= LANES; next += LANES) {
            ACROSS_LANES
            for (lane_t lane = 0; lane < LANES; lane++)
                lanes[lane] = lower(lanes[lane], grain_key(next[lane]));
        }
        for (; next < end; next++)
            least = lower(least, grain_key(*next));
    }
#pragma GCC unroll 1
    for (lane_t lane = 0; lane < LANES; lane++)
        least = lower(least, lanes[lane]);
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

FUNCTION element_t rounded(accumulator_t total, f64 nudge) {
#if ELEMENT_BITS == 32
    return (f32)(total.sum - nudge);
#else
    return total.lost == nudge ? total.sum : total.sum + (total.lost - nudge);
#endif
}

// Zero if both ends of the total's bound round to the same finite number. That is what `settle`
// asks of a whole array, but in a form that vectorizes.
FUNCTION bits_t doubt_of(accumulator_t total, batch_t batch, f64 most_exact_drift) {
#if defined(TWO_INPUTS) && ELEMENT_BITS == 64
    f64 underflow = (f64)(batch.rows * batch.width) * DBL_MIN; // of what tiny products lose
#else
    f64 underflow = 0;
#endif
    f64 is_inexact = total.drift < most_exact_drift ? 0 : 1;
    f64 slack = is_inexact * (4 * DBL_EPSILON * total.drift + underflow);
    float_bits_t below = {rounded(total, slack)}, above = {rounded(total, 0 - slack)};
    return (below.bits ^ above.bits) | (float_bits_t){below.value - above.value}.bits;
}

// Writes every result, marks those that may be wrong, and returns how many that are.
FUNCTION bits_t round_batch(sf_segment_job *job, const totals_t *totals, batch_t batch,
                            f64 most_exact_drift, bits_t is_in_doubt[BATCH]) {
    element_t *results = (element_t *)job->results + batch.first;
    bits_t in_doubt = 0;
    INDEPENDENT
    for (index_t i = 0; i < batch.count; i++) {
        accumulator_t total = get(totals, batch.at + i);
        results[i] = rounded(total, 0);
        in_doubt += is_in_doubt[i] = doubt_of(total, batch, most_exact_drift) != 0;
    }
    return in_doubt;
}

// Infinities and NaN decide a sum alone. Leaves their sum for each segment, or something finite
// where it finds none.
FUNCTION void add_up_specials(const sf_segment_job *job, const totals_t *totals, batch_t batch,
                              f64 specials[BATCH]) {
    // Terms of f32 cannot overflow their total, but those of f64 can, so they need a look.
    for (index_t i = 0; i < batch.count; i++)
        specials[i] = ELEMENT_BITS == 32 ? get(totals, batch.at + i).sum : 0;
    index_t stride = job->layout.stride;
    for (index_t row = 0; ELEMENT_BITS == 64 && stride > 1 && row < batch.rows; row++) {
        enum { ROWS_AHEAD = 16 };
        index_t begin = batch.begin + row * stride;
        const element_t *values = (const element_t *)job->inputs[0] + begin;
        for (index_t i = 0; row + ROWS_AHEAD < batch.rows && i < batch.count; i += LANES)
            prefetch_line(values + ROWS_AHEAD * stride + i);
        INDEPENDENT
        for (index_t i = 0; i < batch.count; i++) {
#ifdef TWO_INPUTS
            f64 partner = ((const element_t *)job->inputs[1])[begin + i];
#else
            f64 partner = 1;
#endif
            f64 term = values[i] * partner;
            specials[i] += isfinite(values[i]) && isfinite(partner) ? 0 : term;
        }
    }
}

FUNCTION bits_t count_not_finite(const totals_t *totals, batch_t batch) {
    bits_t count = 0;
    for (index_t i = 0; i < batch.count; i++)
        count += !isfinite(get(totals, batch.at + i).sum);
    return count;
}

FUNCTION void deliver(sf_segment_job *job, const totals_t *totals, batch_t batch) {
    enum { SHORT = 8, FEW = 2 }; // a batch of short sums surely has more than a few ties
    bits_t is_in_doubt[BATCH];
    bits_t in_doubt = BATCH;
    bool is_short = job->op->inputs == 1 && batch.rows * batch.width <= SHORT * batch.count;
    if (!is_short)
        in_doubt = round_batch(job, totals, batch, 0, is_in_doubt);
    bits_t not_finite = in_doubt ? count_not_finite(totals, batch) : 0;
    if (is_short || in_doubt > FEW + not_finite)
        in_doubt = round_batch(job, totals, batch, most_exact_drift(job, batch), is_in_doubt);
    f64 specials[BATCH];
    if (not_finite)
        add_up_specials(job, totals, batch, specials);
    for (index_t i = 0; in_doubt; i++) {
        if (!is_in_doubt[i])
            continue;
        in_doubt--;
        if (not_finite && !isfinite(specials[i])) {
            ((element_t *)job->results)[batch.first + i] =
                isnan(specials[i]) ? NAN : (element_t)specials[i];
            continue;
        }
        accumulator_t total = get(totals, batch.at + i);
        sf_segment span = sf_segment_at(&job->layout, job->offsets, batch.first + i);
        batch_t alone = {.begin = span.begin, .width = 1, .rows = span.length};
        if (!isfinite(total.drift) || doubt_of(total, alone, most_exact_drift(job, alone)))
            sf_reduce_alone(job, batch.first + i);
    }
}
