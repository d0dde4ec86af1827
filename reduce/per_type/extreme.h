// `min` or `max`, as NAME and DESCENDING say.
#include "sync/element.h"

#include "kernels/templates/op/order.cl"

#include "kernels/templates/op/min.cl"

#include "kernels/templates/finish/outcome.cl"

#include "kernels/templates/finish/min.cl"

#define STEP_BYTES (ELEMENT_IS_FLOAT ? 128 : 256)
#define FOLD_RANGE search
#include "reduce/per_type/host_finish.h"
#include "reduce/per_type/host_folds.h"
#include "reduce/per_type/searches.h"

static sf_status finish_on_host(const void *accumulator, sf_value *value) {
    *value = value_of(accumulator, ELEMENT_IS_FLOAT);
    return SF_OK;
}

const sf_operator FOR_TYPE(EXPANDED_JOIN(sf, NAME)) = {
    EXPANDED_TEXT(NAME),          "#define DESCENDING " EXPANDED_TEXT(DESCENDING) "\n",
    {"op/order.cl", "op/min.cl"}, HOST_FOLDS,
    .needs_elements = true,       .finish_template = "finish/min.cl",
    .finish = finish_on_host};
