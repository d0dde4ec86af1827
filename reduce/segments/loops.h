// The host's loops over segments, which per_type/ has for each operator, and what they share.
#pragma once

#include "reduce/segments/layout.h"

typedef struct {
    const sf_operator *op;
    const void *inputs[SF_MAX_INPUTS]; // the first twice, if the operator takes one
    sf_segment_layout layout;
    const uint64_t *offsets; // NULL along an axis
    void *results;
    uint64_t first_misfit; // the first segment whose result does not fit; else UINT64_MAX
} sf_segment_job;

// The totals of so many columns stay in the first cache while their rows stream past.
enum { SF_TILE_COLUMNS = 1024 };

// Neighbouring columns of one matrix, in some or all of their rows.
typedef struct {
    uint64_t first; // segment
    uint64_t columns;
    uint64_t first_row, rows;
} sf_tile;

typedef struct {
    // Segments of contiguous elements, none of them longer than SF_MAX_ELEMENTS.
    void (*reduce_runs)(sf_segment_job *job, uint64_t first, uint64_t end);
    void (*reduce_tile)(sf_segment_job *job, sf_tile tile);
    // The same in two steps. The first leaves `totals_bytes` for a slice of the rows, and the
    // second takes those of all slices, one after another.
    void (*fold_slice)(const sf_segment_job *job, sf_tile slice, void *totals);
    void (*join_slices)(sf_segment_job *job, sf_tile tile, void *totals, uint64_t slices);
    size_t totals_bytes;
} sf_segment_loops;

// Any thread may call it.
void sf_note_misfit(sf_segment_job *job, uint64_t segment);

// One segment of contiguous elements, or one column of a sum of floats.
void sf_reduce_alone(sf_segment_job *job, uint64_t segment);
