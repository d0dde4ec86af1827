// `argmin` or `argmax`, as NAME and DESCENDING say.
#include "sync/element.h"

#include "kernels/templates/op/order.cl"

#include "kernels/templates/op/argmin.cl"
#include "kernels/templates/op/sift.cl"

#include "reduce/per_type/host_folds.h"

static sf_status finish(const void *accumulator, sf_value *value) {
    *value = (sf_value){SF_I64, .integer = (int64_t)((const accumulator_t *)accumulator)->index};
    return SF_OK;
}

static void move_index(void *accumulator, uint64_t distance) {
    ((accumulator_t *)accumulator)->index += distance;
}

const sf_operator FOR_TYPE(EXPANDED_JOIN(sf, NAME)) = {
    EXPANDED_TEXT(NAME),
    "#define DESCENDING " EXPANDED_TEXT(DESCENDING) "\n",
    {"op/order.cl", "op/argmin.cl", "op/sift.cl"},
    HOST_FOLDS,
    .needs_elements = true,
    .finish = finish,
    .move_index = move_index};
