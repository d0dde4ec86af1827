// What the host does on the caller's thread, with no plan.
#pragma once

#include "reduce/long_sum.h"

// Less is done sooner than a second thread has started.
enum { SF_EXACT_SHARED_FROM = 16 << 10 };

static inline uint64_t sf_shared_from_bytes(const sf_operator *op) {
    bool works_hard = op->rounds && !op->scalar_bytes;
    return works_hard ? 256 << 10 : 512 << 10;
}

// Adds from 1 to 2^28 elements, or products, exactly.
void sf_long_sum_add_range(sf_long_sum *sum, const sf_operator *op,
                           const void *const inputs[SF_MAX_INPUTS], uint64_t begin, uint64_t end);
