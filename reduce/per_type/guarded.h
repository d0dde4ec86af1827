// What `auto` runs for `sum` or `dot`, as NAME says.
#include "sync/element.h"

#if ELEMENT_IS_FLOAT
#include "kernels/templates/op/guarded.cl"

#include "kernels/templates/finish/outcome.cl"

#include "kernels/templates/finish/guarded.cl"

#include "reduce/per_type/host_folds.h"
#include "reduce/sums.h"

static void join(const void *accumulator, uint64_t depth, sf_long_sum *sum) {
    const accumulator_t *total = accumulator;
    sf_long_sum_add(sum, total->small, 0);
    if (total->size == 0)
        return;
    int scale = -INPUT_COUNT * ilogb(SHRINK);
    sf_long_sum_add(sum, total->large, scale);
    sum->doubt += ldexpl(doubt_of(*total, depth), scale);
}

const sf_sum_in_parts FOR_TYPE(EXPANDED_JOIN(sf_guarded, NAME)) = {
    {EXPANDED_TEXT(NAME),
     INPUTS_TEXT,
     {"op/guarded.cl"},
     HOST_FOLDS,
     .finish_template = "finish/guarded.cl"},
    .join = join};
#endif
