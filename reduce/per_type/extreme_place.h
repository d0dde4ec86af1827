// `argmin` or `argmax`, as NAME and DESCENDING say.
#include "sync/element.h"

#include "kernels/templates/op/order.cl"

#include "kernels/templates/op/argmin.cl"

#include "kernels/templates/finish/outcome.cl"

#include "kernels/templates/finish/argmin.cl"

#define FOLD_RANGE search
#define FINDS_PLACE
#include "reduce/per_type/host_finish.h"
#include "reduce/per_type/host_folds.h"
#include "reduce/per_type/searches.h"

static sf_status finish_on_host(const void *accumulator, sf_value *value) {
    *value = value_of(accumulator, false);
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
    .finish_template = "finish/argmin.cl",
    .finish = finish_on_host,
    .move_index = move_index};
