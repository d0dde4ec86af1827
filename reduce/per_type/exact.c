// The exact sum reads floats as integers of the same width, so those are the types it is built for.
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
#include "kernels/templates/exact/blocks.cl"
// clang-format on

SF_FOR_EACH_VECTOR_UNIT
static void fold(int64_t *slots, const void *elements, uint64_t begin, uint64_t end) {
    add_range(slots, elements, begin, end);
}

void FOR_TYPE(sf_exact_fold)(int64_t *slots, const void *elements, uint64_t begin, uint64_t end) {
    // Keeps the caller's stores of floats ahead of these reads, even if the call is inlined.
    __asm__ volatile("" ::: "memory");
    fold(slots, elements, begin, end);
}
#endif
