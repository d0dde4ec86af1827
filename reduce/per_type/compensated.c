#include "sync/element.h"

#if ELEMENT_IS_FLOAT
#include "kernels/templates/op/two_sum.cl"

#include "kernels/templates/op/compensated.cl"

#include "kernels/templates/finish/outcome.cl"

#include "kernels/templates/finish/compensated.cl"

#include "reduce/per_type/host_folds.h"
#include "reduce/sums.h"

#include <float.h>

static void join(const void *accumulator, uint64_t depth, sf_long_sum *sum) {
    const accumulator_t *total = accumulator;
    sf_long_sum_add(sum, total->sum, 0);
    sf_long_sum_add(sum, usable_loss(*total), 0);
}

// It rounds once, but the sum of what it lost has errors of the second order.
static uint64_t depth_of(uint64_t depth) {
    return 2 + (uint64_t)(2 * (double)depth * (double)depth *
                          (ELEMENT_BITS == 32 ? FLT_EPSILON : DBL_EPSILON));
}

const sf_sum_in_parts FOR_TYPE(sf_compensated) = {
    {"compensated sum", .templates = {"op/two_sum.cl", "op/compensated.cl"}, HOST_FOLDS,
     .finish_template = "finish/compensated.cl"},
    join,
    depth_of};
#endif
