#include "sync/element.h"

#include "kernels/templates/op/wide_integer.cl"

#include "kernels/templates/op/dot.cl"

#include "reduce/per_type/host_folds.h"
#include "reduce/per_type/wide_value.h"

static sf_status finish(const void *accumulator, sf_value *value) {
    accumulator_t total = *(const accumulator_t *)accumulator;
#if ELEMENT_IS_FLOAT
    *value = (sf_value){ELEMENT_TYPE, .real = total};
    return SF_OK;
#elif ELEMENT_BITS == 32
    return narrow(0, value_of_wide(total), value);
#else
    return narrow(value_of_wide(total.high), value_of_wide(total.low), value);
#endif
}

const sf_operator FOR_TYPE(sf_dot) = {"dot", .templates = {"op/wide_integer.cl", "op/dot.cl"},
                                      HOST_FOLDS, .finish = finish};
