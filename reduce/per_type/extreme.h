// `min` or `max`, as NAME and DESCENDING say.
#include "sync/element.h"

#include "kernels/templates/op/order.cl"

#include "kernels/templates/op/min.cl"

#include "reduce/per_type/host_folds.h"

// Undoes key_of.
static sf_status finish(const void *accumulator, sf_value *value) {
    KEY key = *(const accumulator_t *)accumulator;
    if (ELEMENT_IS_FLOAT)
        key = (KEY)((unsigned_key_t)key - NANS_PER_SIGN);
    element_bits_t element = {.bits = DESCENDING ? ~key : key};
#if ELEMENT_IS_FLOAT
    element.bits ^= element.bits < 0 ? HIGHEST_KEY : 0;
    *value = (sf_value){ELEMENT_TYPE, .real = element.value};
#else
    *value = (sf_value){SF_I64, .integer = element.value};
#endif
    return SF_OK;
}

const sf_operator FOR_TYPE(EXPANDED_JOIN(sf, NAME)) = {
    EXPANDED_TEXT(NAME),          "#define DESCENDING " EXPANDED_TEXT(DESCENDING) "\n",
    {"op/order.cl", "op/min.cl"}, HOST_FOLDS,
    .needs_elements = true,       .finish = finish};
