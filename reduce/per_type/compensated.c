#include "sync/element.h"

#if ELEMENT_IS_FLOAT
#include "kernels/templates/op/two_sum.cl"

#include "kernels/templates/op/compensated.cl"

#include "reduce/per_type/host_folds.h"
#include "reduce/sums.h"

// Beside an infinity, what was lost is NaN.
static void join(const void *accumulator, uint64_t depth, sf_long_sum *sum) {
    const accumulator_t *total = accumulator;
    sf_long_sum_add(sum, total->sum, 0);
    if (isfinite(total->sum) && isfinite(total->lost))
        sf_long_sum_add(sum, total->lost, 0);
}

const sf_sum_in_parts FOR_TYPE(sf_compensated) = {
    {"compensated sum", .templates = {"op/two_sum.cl", "op/compensated.cl"}, HOST_FOLDS}, join};
#endif
