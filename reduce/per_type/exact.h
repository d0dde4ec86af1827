// The exact `sum` or `dot`, as NAME and INPUT_COUNT say. It reads floats as integers of the same
// width, so those are the types it is built for.
#include "sync/element.h"

#if !ELEMENT_IS_FLOAT
#include "kernels/runtime/team.h"
#include "reduce/exact_slots.h"

#define ON_CPU 1
// clang-format off
#include "kernels/templates/exact/format.cl"
#include "kernels/templates/exact/extent.cl"
#include "kernels/templates/exact/window.cl"
#include "kernels/templates/exact/private.cl"
#include "kernels/templates/exact/deposit.cl"
#include "kernels/templates/exact/products.cl"
#include "reduce/per_type/slices.h"
// clang-format on

static void add_one_by_one(tally_t tally, const bits_t *values, const bits_t *partners,
                           index_t begin, index_t end) {
    if (INPUT_COUNT == 2) {
        add_range(tally, values, partners, begin, end);
        return;
    }
    bits_t signs = SIGN_BIT;
    for (index_t index = begin; index < end; index++) {
        deposit_element(tally, values[index]);
        signs &= values[index];
    }
    deposit_signs(tally, signs);
}

SF_FOR_EACH_FMA_UNIT
static void fold(const void *const inputs[], uint64_t begin, uint64_t end, int64_t *slots) {
    const real_t *values = inputs[0], *partners = inputs[INPUT_COUNT - 1];
    // Once there is a NaN, nothing else matters.
    for (index_t at = begin; at < end && !slots[SLOT_NAN]; at += BLOCK) {
        index_t count = sf_least(BLOCK, end - at);
        if (!add_in_slices(slots, values + at, partners + at, count, at + BLOCK < end ? BLOCK : 0))
            add_one_by_one(slots, inputs[0], inputs[INPUT_COUNT - 1], at, at + count);
    }
}

void FOR_TYPE(EXPANDED_JOIN(sf_exact, NAME))(const void *const inputs[SF_MAX_INPUTS],
                                             uint64_t begin, uint64_t end, void *slots) {
    // Keeps the caller's stores of floats ahead of these reads, even if the call is inlined.
    __asm__ volatile("" ::: "memory");
    fold(inputs, begin, end, slots);
}
#endif
