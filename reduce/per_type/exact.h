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
#if INPUT_COUNT == 1
#include "kernels/templates/exact/blocks.cl"
#else
#include "kernels/templates/exact/products.cl"
#endif
// clang-format on

SF_FOR_EACH_VECTOR_UNIT
static void fold(const void *const inputs[], uint64_t begin, uint64_t end, int64_t *slots) {
    add_range(slots, inputs[0], inputs[INPUT_COUNT - 1], begin, end);
}

void FOR_TYPE(EXPANDED_JOIN(sf_exact, NAME))(const void *const inputs[SF_MAX_INPUTS],
                                             uint64_t begin, uint64_t end, void *slots) {
    // Keeps the caller's stores of floats ahead of these reads, even if the call is inlined.
    __asm__ volatile("" ::: "memory");
    fold(inputs, begin, end, slots);
}
#endif
