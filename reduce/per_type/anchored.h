// The host's quicker way to the totals of op/bounded.cl for f64, with half the additions.
//
// Each lane's sum starts at an anchor, 1.5 times a power of two that is far above the terms. While
// it stays between the same two powers, the difference of two successive sums is exact, and the
// term less that difference is what was lost. Whether it did stay there is checked afterwards.
#pragma once

#include "reduce/per_type/f64_bits.h"

// The least that the anchor's exponent is above the terms': a lane takes 2^8 of them in a block.
enum { BLOCK = 8192, LEAST_HEADROOM = 12, MOST_HEADROOM = 26, SAMPLE = 32 };
// Between these, neither a sum's last place underflows, nor does the sum of all blocks overflow.
enum { LOWEST_ANCHOR = 64, HIGHEST_ANCHOR = 2000 };

#ifdef TWO_INPUTS
#define TERM(value, partner) ((value) * (partner))
#define ADD_TERM(value, partner, sum) fma(value, partner, sum)
#else
#define TERM(value, partner) (value)
#define ADD_TERM(value, partner, sum) ((value) + (sum))
#endif

#define ADD_ANCHORED(is_inside, value, partner)                                                    \
    f64 before = sums[lane], after = ADD_TERM(value, partner, before);                             \
    f64 lost = ADD_TERM(value, partner, before - after);                                           \
    sums[lane] = after;                                                                            \
    losses[lane] += lost;                                                                          \
    moves[lane] |= bits_of(after) ^ anchor;                                                        \
    any_loss[lane] |= INPUT_COUNT == 1 ? bits_of(lost) : 1 // what a product loses may underflow

FUNCTION bool has_only_minus_zeros(inputs_t inputs, index_t begin, index_t end) {
    while (begin < end && bits_of(TERM(inputs.elements[begin], inputs.partners[begin])) == F64_SIGN)
        begin++;
    return begin == end;
}

// False if a sum left the anchor's powers of two.
FUNCTION bool add_block(inputs_t inputs, index_t begin, index_t end, int field,
                        accumulator_t *total) {
    u64 anchor = anchor_bits(field);
    f64 sums[LANES], losses[LANES];
    u64 moves[LANES], any_loss[LANES];
    EACH_LANE {
        sums[lane] = real_of(anchor);
        losses[lane] = 0;
        moves[lane] = any_loss[lane] = 0;
    }
    VISIT_RANGE(ADD_ANCHORED, inputs.elements, inputs.partners, begin, end);

    u64 places = 0, moved = 0, has_lost = 0;
    f64 lost = 0;
#pragma omp simd reduction(+ : places, lost) reduction(| : moved, has_lost)
    for (u32 lane = 0; lane < LANES; lane++) {
        places += bits_of(sums[lane]) - anchor;
        lost += losses[lane];
        moved |= moves[lane];
        has_lost |= any_loss[lane];
    }
    if (moved >> F64_FRACTION_BITS)
        return false;
    // Each loss is at most half of the last place, and none passes more additions than `chain`.
    f64 place = real_of((u64)(field - F64_FRACTION_BITS) << F64_FRACTION_BITS);
    index_t chain = (end - begin) / LANES + LANES + 3;
    f64 sum = (f64)(i64)places;
    lost += (f64)((i64)places - (i64)sum) * place;
    *total = (accumulator_t){sum * place, lost, .drift = absolute(lost)};
    total->drift += has_lost & ~F64_SIGN ? (f64)((end - begin) * chain) * place / 2 : 0;
    if (places == 0 && has_only_minus_zeros(inputs, begin, end))
        total->sum = NOTHING;
    return true;
}

FUNCTION u64 largest_term(inputs_t inputs, index_t begin, index_t end) {
    i64 largest = 0;
    for (index_t index = begin; index < end; index++)
        largest = larger(largest, size_bits(TERM(inputs.elements[index], inputs.partners[index])));
    return largest;
}

// Only a term with a factor that is not finite gets into the sum. Others leave the total unsettled.
FUNCTION accumulator_t beyond_any_anchor(inputs_t inputs, index_t begin, index_t end, u64 largest) {
    accumulator_t total = {largest > F64_INFINITY ? NAN : 0, NAN, NAN};
    for (index_t index = begin; largest == F64_INFINITY && index < end; index++)
        if (isinf(inputs.elements[index]) || isinf(inputs.partners[index]))
            total.sum += TERM(inputs.elements[index], inputs.partners[index]);
    return total;
}

// A higher anchor suits more blocks, and widens the bound. A short range can afford that.
FUNCTION int field_above(u64 largest, index_t count) {
    int bits = 64 - __builtin_clzll(count * sf_least(count, BLOCK) / LANES + 1);
    int headroom = 40 - bits;
    headroom = headroom < LEAST_HEADROOM ? LEAST_HEADROOM : headroom;
    int field = (int)(largest >> F64_FRACTION_BITS) + (int)sf_least(headroom, MOST_HEADROOM);
    return field < LOWEST_ANCHOR ? LOWEST_ANCHOR : field;
}

// A sum that is not finite is the true one.
FUNCTION accumulator_t fold_anchored(inputs_t inputs, index_t begin, index_t end) {
    accumulator_t total = identity();
    u64 largest = end - begin < SAMPLE ? largest_term(inputs, begin, end)
                                       : largest_term(inputs, begin, begin + SAMPLE);
    int field = field_above(largest, end - begin);
    for (index_t at = begin; at < end && !isnan(total.sum); at += BLOCK) {
        index_t stop = sf_least(at + BLOCK, end);
        accumulator_t block;
        while (field > HIGHEST_ANCHOR || !add_block(inputs, at, stop, field, &block)) {
            largest = largest_term(inputs, at, stop);
            field = field_above(largest, end - begin);
            if (field > HIGHEST_ANCHOR) {
                block = beyond_any_anchor(inputs, at, stop, largest);
                break;
            }
        }
        total = at == begin ? block : combine(total, block);
    }
    return total;
}
