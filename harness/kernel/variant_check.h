// One run of a variant of ours on the simulated GPU, whose report then holds the findings.
#pragma once

#include "harness/base/numbers.h"
#include "sync/variant.h"

typedef struct {
    bool is_right;
    // Both are empty if it was right, or gave no result; the latest error then says why not.
    short_text expected, actual;
    unsigned group_size; // 0 for a ranking
} variant_outcome;

// `op` is NULL for a ranking. A run that a finding stops is no failure of this call, but not right.
sf_status try_variant(sf_device *sim, const sf_request *variant, const sf_operator *op,
                      uint64_t size, uint32_t seed, variant_outcome *outcome);
