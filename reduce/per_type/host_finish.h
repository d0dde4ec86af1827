// Turns the `finish` of the template included before this into that of an sf_operator.
#pragma once

#include "sync/operator.h"

_Static_assert(sizeof(outcome_t) == sizeof(sf_outcome) && (int)OUTCOME_DOES_NOT_FIT == SF_INVALID &&
                   (int)OUTCOME_GAVE_UP == SF_DEVICE_ERROR,
               "the host would misread an outcome");

static inline sf_value value_of(const void *accumulator, bool is_real) {
    outcome_t outcome = finish(*(const accumulator_t *)accumulator, 0);
    return is_real ? (sf_value){ELEMENT_TYPE, .real = outcome.value.real}
                   : (sf_value){SF_I64, .integer = outcome.value.integer};
}
