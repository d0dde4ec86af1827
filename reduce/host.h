// What the host does on the caller's thread, with no plan.
#pragma once

#include "reduce/long_sum.h"

// Less is done sooner than a second thread has started: bytes of input, and elements of an exact
// sum.
enum { SF_SHARED_FROM_BYTES = 256 << 10, SF_EXACT_SHARED_FROM = 16 << 10 };

// Adds from 1 to 2^28 elements, or products, exactly.
void sf_long_sum_add_range(sf_long_sum *sum, const sf_operator *op,
                           const void *const inputs[SF_MAX_INPUTS], uint64_t begin, uint64_t end);
