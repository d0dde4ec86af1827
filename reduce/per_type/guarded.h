// What `auto` runs for `sum` or `dot`, as NAME says.
#include "sync/element.h"

#if ELEMENT_IS_FLOAT
#include "kernels/templates/op/guarded.cl"

#include "reduce/per_type/host_folds.h"
#include "reduce/sums.h"

#include <float.h>

static void join(const void *accumulator, uint64_t depth, sf_long_sum *sum) {
    const accumulator_t *total = accumulator;
    sf_long_sum_add(sum, total->small, 0);
    if (total->size == 0)
        return;
    int scale = -INPUT_COUNT * ilogb(SHRINK);
    sf_long_sum_add(sum, total->large, scale);
    // Twice the usual bound also covers the small terms, and the rounding of `size` itself.
    double roundoff = ELEMENT_BITS == 32 ? FLT_EPSILON : DBL_EPSILON;
    sum->doubt +=
        ldexpl((double)(depth + 2) * roundoff * (total->size + ldexp(LARGE, 32 - scale)), scale);
}

const sf_sum_in_parts FOR_TYPE(EXPANDED_JOIN(sf_guarded, NAME)) = {
    {EXPANDED_TEXT(NAME), INPUTS_TEXT, {"op/guarded.cl"}, HOST_FOLDS}, join};
#endif
