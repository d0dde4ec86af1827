// Turns the `finish` of the template included before this into that of an sf_operator.
#pragma once

#include "sync/operator.h"

_Static_assert(sizeof(outcome_t) == sizeof(sf_outcome) && (int)OUTCOME_DOES_NOT_FIT == SF_INVALID &&
                   (int)OUTCOME_GAVE_UP == SF_DEVICE_ERROR,
               "the host would misread an outcome");

static inline sf_value value_of(const void *accumulator, bool is_real) {
    outcome_t outcome = finish(*(const accumulator_t *)accumulator, 0);
    // Field by field: an initializer would make the next load wait for its stores.
    sf_value value;
    value.type = is_real ? ELEMENT_TYPE : SF_I64;
    value.real = is_real ? outcome.value.real : 0;
    value.integer = is_real ? 0 : outcome.value.integer;
    return value;
}
