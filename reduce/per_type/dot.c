#include "sync/element.h"

#include "kernels/templates/op/wide_integer.cl"

#include "kernels/templates/op/dot.cl"

#include "reduce/per_type/host_folds.h"
#include "reduce/per_type/sum_value.h"

#if !ELEMENT_IS_FLOAT
static sf_big_integer as_integer(const void *accumulator) {
    accumulator_t total = *(const accumulator_t *)accumulator;
#if ELEMENT_BITS == 32
    return big_integer(0, value_of_wide(total));
#else
    return big_integer(value_of_wide(total.high), value_of_wide(total.low));
#endif
}
#endif

const sf_operator FOR_TYPE(sf_dot) = {"dot", .templates = {"op/wide_integer.cl", "op/dot.cl"},
                                      HOST_FOLDS, FINISH_SUM};
