// The test of a scan's results, by a plain loop that shares no code with the templates.
#pragma once

#include "sync/operator.h"

typedef struct {
    bool is_right;
    uint64_t index; // of the first wrong result
    long double got, wanted;
} sf_scan_judgement;

#define SF_NO_ROUNDING UINT64_MAX // as a depth, for sums that are exact in any order

// For a built-in operator. `depth` is the longest chain of roundings behind a sum of floats; 0
// demands the true sum rounded once, but for 1/256 of one rounding of all the terms' magnitudes.
sf_scan_judgement sf_scan_judge(const sf_operator *op, bool is_exclusive, const void *elements,
                                uint64_t count, const void *results, uint64_t depth);
