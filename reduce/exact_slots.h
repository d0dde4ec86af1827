// From the slots that the templates under exact/ fill to a long sum.
#pragma once

#include "reduce/long_sum.h"

#include "kernels/templates/exact/slots.cl"

static inline unsigned sf_slot_count(const sf_operator *op) {
    return SLOTS_FOR(8 * op->element_bytes, op->inputs);
}

// Takes `columns` sets of slots, of one element or more in all. Slot by slot, they lie side by
// side.
void sf_long_sum_add_slots(sf_long_sum *sum, const sf_operator *op, const int64_t *slots,
                           uint64_t columns);

// Add up to MOST_ELEMENTS_IN_SLOTS floats, read as integers of their width, to a set of slots.
// Defined in per_type/.
sf_fold sf_exact_sum_i32, sf_exact_sum_i64, sf_exact_dot_i32, sf_exact_dot_i64;
