// Inputs that are cut into segments, and a check of each result against the reference.
#pragma once

#include "include/syncfold_segments.h"
#include "sync/operator.h"

// With offsets, or else an array of three axes that is reduced along the middle one.
typedef struct {
    uint64_t count, segments;
    uint64_t *offsets;
    uint64_t shape[3];
} cuts;

cuts cuts_of_shape(uint64_t outer, uint64_t length, uint64_t inner);
// Runs of short segments and of long ones, up to `longest`, which may leave some elements over.
cuts uneven_cuts(uint64_t count, uint64_t shortest, uint64_t longest, uint64_t *state);

// Copies a segment's elements, and returns how many there are.
uint64_t gather_segment(const cuts *cut, uint64_t segment, const void *elements, size_t bytes,
                        void *into);

// Every bit of each, though any two NaNs count as the same.
void assert_segments_right(const sf_operator *op, const cuts *cut, const void *left,
                           const void *right, const void *results);
