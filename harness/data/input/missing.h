// Leaving the missing values out of a reduction's batches.
#pragma once

#include "harness/data/input/number_reader.h"

typedef struct {
    uint64_t leading; // missing values before the first that is there
    bool has_value;
    any_element latest; // of those that were there
    double latest_as_f64;
} gap_filler;

// Closes the gaps. Where one input lacks a value, the other loses its own.
void drop_missing(number_batch *batches, unsigned inputs);

// Keeps every index but for a shift by `leading`: a gap repeats the value before it, and a repeat
// never wins a search for the first of equals. Returns how many values were there.
size_t fill_missing(gap_filler *filler, number_batch *batch);
