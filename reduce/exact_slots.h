// From the slots that the templates under exact/ fill to an sf_exact.
#pragma once

#include "reduce/exact.h"

#include "kernels/templates/exact/slots.cl"

// Takes `columns` sets of slots, of one element or more in all. Slot by slot, they lie side by
// side.
void sf_exact_add_slots(sf_exact *sum, sf_type type, const int64_t *slots, uint64_t columns);

// Adds up to MOST_ELEMENTS_IN_SLOTS floats, read as integers of their width. Defined in per_type/.
typedef void sf_exact_fold(int64_t *slots, const void *elements, uint64_t begin, uint64_t end);
sf_exact_fold sf_exact_fold_i32, sf_exact_fold_i64;
