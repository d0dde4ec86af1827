// The correctly rounded sum on the host. include/syncfold.h has `sf_exact`, and its other
// functions. Nothing here depends on the caller's rounding mode or on flush-to-zero.
#pragma once

#include "sync/operator.h"

// `type` is SF_F32 or SF_F64, and one sum may take both. A long input uses every core.
void sf_exact_add(sf_exact *sum, sf_type type, const void *elements, uint64_t count);
