// The host's exact sum. It cuts the terms of a block into slices of 51 bits, from the top down,
// until nothing is left. Adding an anchor rounds a term to the anchor's last place, and the bits of
// that sum count those places. So a slice adds up as integers, and what remains of a term is exact.
#pragma once

#include "reduce/per_type/f64_bits.h"

// A product of f64 is two terms: the rounded one, and what that lost.
#define HAS_LOSSES (ELEMENT_BITS == 64 && INPUT_COUNT == 2)
// In one pass. Mostly that leaves nothing.
#define CUTS (ELEMENT_BITS == 32 && INPUT_COUNT == 1 ? 1 : 2)

enum {
    BLOCK = HAS_LOSSES ? 512 : 1024,
    STEP = 16, // terms, of two cache lines
    // Of an anchor whose last place is the slots' unit.
    FIELD_OF_UNIT = 1075 - INPUT_COUNT * (ELEMENT_BITS == 32 ? 149 : 1074),
    LOWEST_FIELD = FIELD_OF_UNIT > 1 ? FIELD_OF_UNIT : 1,
    HIGHEST_FIELD = 2045,
};

#if ELEMENT_BITS == 32
typedef f32 real_t;
#else
typedef f64 real_t;
#endif

FUNCTION int field_for(i64 largest) {
    int field = (int)(largest >> F64_FRACTION_BITS) + 2;
    return field > LOWEST_FIELD ? field : LOWEST_FIELD;
}

typedef struct {
    i64 largest, largest_loss;
    u64 signs;
    u64 is_inexact; // what a product lost was itself too small for an f64
} survey_t;

FUNCTION survey_t make_terms(const real_t *values, const real_t *partners, index_t count,
                             f64 *restrict terms, f64 *restrict losses) {
    i64 largest = 0, largest_loss = 0;
    u64 signs = F64_SIGN, is_inexact = 0;
    for (index_t index = 0; index < count; index++) {
        f64 value = values[index];
        f64 term = terms[index] = INPUT_COUNT == 2 ? value * partners[index] : value;
        if (HAS_LOSSES) {
            f64 partner = partners[index], loss = losses[index] = fma(value, partner, -term);
            largest_loss = larger(largest_loss, size_bits(loss));
            u64 is_tiny = size_bits(term) < size_bits(0x1p-960);
            is_inexact |= is_tiny & (u64)(size_bits(value) != 0) & (u64)(size_bits(partner) != 0);
        }
        largest = larger(largest, size_bits(term));
        signs &= bits_of(term);
    }
    return (survey_t){largest, largest_loss, signs, is_inexact};
}

// Returns the largest that remains. Meanwhile the next block is on its way.
FUNCTION i64 cut(tally_t tally, f64 *terms, index_t count, i64 largest, const real_t *next_values,
                 const real_t *next_partners) {
    int fields[] = {field_for(largest), field_for(largest - ((i64)52 << F64_FRACTION_BITS))};
    u64 places[CUTS][STEP] = {{0}};
    i64 remaining[STEP] = {0};
    for (index_t step = 0; step < count; step += STEP) {
        for (size_t at = 0; at < STEP; at += 64 / sizeof(real_t)) {
            prefetch_line(next_values + step + at);
            if (INPUT_COUNT == 2)
                prefetch_line(next_partners + step + at);
        }
        ACROSS_LANES
        for (u32 lane = 0; lane < STEP; lane++) {
            f64 term = terms[step + lane];
            UNROLL
            for (int slice = 0; slice < CUTS; slice++) {
                f64 anchor = real_of(anchor_bits(fields[slice])), rounded = term + anchor;
                places[slice][lane] += bits_of(rounded);
                term -= rounded - anchor;
            }
            terms[step + lane] = term;
            remaining[lane] = larger(remaining[lane], size_bits(term));
        }
    }
    for (int slice = 0; slice < CUTS; slice++) {
        u64 sum = 0 - count * anchor_bits(fields[slice]);
        for (u32 lane = 0; lane < STEP; lane++)
            sum += places[slice][lane];
        deposit(tally, (i64)sum, fields[slice] - FIELD_OF_UNIT);
    }
    largest = 0;
    for (u32 lane = 0; lane < STEP; lane++)
        largest = larger(largest, remaining[lane]);
    return largest;
}

// False, with nothing added, if the block has a term at either end of the range of f64.
FUNCTION bool add_in_slices(tally_t tally, const real_t *values, const real_t *partners,
                            index_t count, index_t to_next_block) {
    _Alignas(64) f64 terms[BLOCK], losses[BLOCK];
    survey_t found = make_terms(values, partners, count, terms, losses);
    if (found.largest > (i64)F64_INFINITY) { // so the digits do not matter
        add_to_slot(tally, SLOT_NAN, 1);
        return true;
    }
    if (found.is_inexact || field_for(found.largest) > HIGHEST_FIELD)
        return false;
    for (; count % STEP; count++)
        terms[count] = losses[count] = 0;
    values += to_next_block;
    partners += to_next_block;
    while (found.largest)
        found.largest = cut(tally, terms, count, found.largest, values, partners);
    while (found.largest_loss)
        found.largest_loss = cut(tally, losses, count, found.largest_loss, values, partners);
    add_to_slot(tally, SLOT_POSITIVE, !found.signs);
    return true;
}
