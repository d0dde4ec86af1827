#include "sync/element.h"

#if ELEMENT_IS_FLOAT
#include "kernels/templates/op/compensated.cl"

#include "reduce/per_type/host_folds.h"

static sf_status finish(const void *accumulator, sf_value *value) {
    accumulator_t total = *(const accumulator_t *)accumulator;
    // Beside an infinity, what was lost is NaN.
    *value =
        (sf_value){ELEMENT_TYPE, .real = isfinite(total.lost) ? total.sum + total.lost : total.sum};
    return SF_OK;
}

const sf_operator FOR_TYPE(sf_compensated) = {"compensated sum", .templates = {"op/compensated.cl"},
                                              HOST_FOLDS, .finish = finish};
#endif
