#include "sync/element.h"

#include "kernels/templates/op/argmin.cl"

#include "reduce/per_type/host_folds.h"

static sf_status finish(const void *accumulator, sf_value *value) {
    index_t index = ((const accumulator_t *)accumulator)->index;
    if (index == identity().index)
        return sf_fail(SF_INVALID, "an empty input has no argmin");
    *value = (sf_value){SF_I64, .integer = (int64_t)index};
    return SF_OK;
}

const sf_operator FOR_TYPE(sf_argmin) = {"argmin", HOST_FOLDS, .finish = finish};
