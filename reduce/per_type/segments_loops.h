// Turns the operator and the `deliver` that were included before this into sf_segment_loops.
#pragma once

#include "kernels/runtime/team.h"
#include "reduce/per_type/segments_totals.h"

#if ROUNDS && defined(TWO_INPUTS)
#define VECTOR_UNITS SF_FOR_EACH_FMA_UNIT
#else
#define VECTOR_UNITS SF_FOR_EACH_VECTOR_UNIT
#endif

enum {
    LANES = 64 / sizeof(element_t),
    LONG_RUN = 4096, // from here on, the loops for whole arrays are faster
    ROWS_AT_ONCE = 4,
};

_Static_assert(2 * BATCH * LANES <= SF_TILE_COLUMNS, "a batch needs room for a tree of its lanes");

FUNCTION inputs_t inputs_from(const sf_segment_job *job, index_t begin) {
    return from_elements((const element_t *)job->inputs[0] + begin,
                         (const element_t *)job->inputs[1] + begin, job->layout.elements - begin);
}

// A run is folded into the lanes of one vector, which go to `totals` from `at` on. Its last vector
// reaches into the next run, so that no loop takes single elements.
FUNCTION void fold_run(const sf_segment_job *job, sf_segment run, totals_t *totals, index_t at) {
    inputs_t inputs = inputs_from(job, run.begin);
    if (run.length >= LONG_RUN || run.length == 0 || run.length + LANES > inputs.count) {
        accumulator_t total = lift(0, 0); // the sum of nothing is +0
        if (run.length)
            whole_array_form(job)->fold_vector((const void *[]){inputs.elements, inputs.partners},
                                               0, run.length, &total);
        for (u32 lane = 0; lane < LANES; lane++)
            put(totals, at + lane, only_if(lane == 0, total));
        return;
    }
    index_t last = (run.length - 1) / LANES * LANES;
    i32 rest = (i32)(run.length - last);
    totals_t lanes;
    ACROSS_LANES
    for (i32 lane = 0; lane < LANES; lane++)
        put(&lanes, lane, only_if(lane < rest, fetch(inputs, last + lane)));
    for (index_t step = 0; step < last; step += LANES) {
        ACROSS_LANES
        for (u32 lane = 0; lane < LANES; lane++)
            put(&lanes, lane, combine(get(&lanes, lane), fetch(inputs, step + lane)));
    }
    ACROSS_LANES
    for (u32 lane = 0; lane < LANES; lane++)
        put(totals, at + lane, get(&lanes, lane));
}

// Joining the lanes of one run would leave most of a vector idle. Those of a whole batch are joined
// in pairs instead, level by level. Returns where the last level is.
FUNCTION index_t join_lanes(totals_t *totals) {
    index_t level = 0;
    UNROLL
    for (index_t count = (index_t)BATCH * LANES; count > BATCH; count /= 2) {
        ACROSS_LANES
        for (index_t pair = 0; pair < count / 2; pair++)
            put(totals, level + count + pair,
                combine(get(totals, level + 2 * pair), get(totals, level + 2 * pair + 1)));
        level += count;
    }
    return level;
}

VECTOR_UNITS
static void reduce_runs(sf_segment_job *job, uint64_t first, uint64_t end) {
    const sf_segment_job own = *job; // which no store can change
    _Alignas(64) totals_t totals;
    for (; first < end; first += BATCH) {
        batch_t batch = {first, smaller(BATCH, end - first), .rows = 1};
        batch.begin = sf_segment_at(&own.layout, own.offsets, first).begin;
        for (index_t i = 0; i < batch.count; i++) {
            index_t length = own.offsets ? own.offsets[first + i + 1] - own.offsets[first + i]
                                         : own.layout.length;
            fold_run(&own, (sf_segment){batch.begin + batch.width, length}, &totals, i * LANES);
            batch.width += length;
        }
        for (index_t unused = batch.count * LANES; unused < (index_t)BATCH * LANES; unused++)
            put(&totals, unused, identity());
        batch.at = join_lanes(&totals);
        deliver(job, &totals, batch);
    }
}

// Adds `rows` rows that lie `pitch` apart to the totals of their columns. They are called `row`,
// and then `row_step` more each.
FUNCTION void fold_rows(inputs_t inputs, index_t columns, u32 rows, index_t pitch, index_t row,
                        index_t row_step, totals_t *totals) {
    INDEPENDENT
    for (index_t column = 0; column < columns; column++) {
        accumulator_t total = get(totals, column);
        UNROLL
        for (u32 i = 0; i < rows; i++)
            total = combine(total, LIFT(inputs, inputs.elements[i * pitch + column],
                                        inputs.partners[i * pitch + column], row + i * row_step));
        put(totals, column, total);
    }
}

// Narrow rows would not fill the vectors, so `together` of them count as one wide row.
VECTOR_UNITS
static void fold_slice(const sf_segment_job *job, sf_tile slice, void *memory) {
    enum { FEWEST_WIDE_ROWS = 16 };
    totals_t *totals = memory;
    index_t stride = job->layout.stride, columns = slice.columns;
    index_t together = 1;
    while (2 * together * stride <= SF_TILE_COLUMNS && together * FEWEST_WIDE_ROWS <= slice.rows)
        together *= 2;
    for (index_t column = 0; column < together * columns; column++)
        put(totals, column, identity());

    index_t begin = sf_segment_at(&job->layout, NULL, slice.first).begin;
    index_t row = slice.first_row, end = row + slice.rows;
    for (; row + ROWS_AT_ONCE * together <= end; row += ROWS_AT_ONCE * together)
        fold_rows(inputs_from(job, begin + row * stride), together * columns, ROWS_AT_ONCE,
                  together * stride, row, together, totals);
    for (; row < end; row += together)
        fold_rows(inputs_from(job, begin + row * stride), smaller(together, end - row) * columns, 1,
                  0, row, 0, totals);

    for (index_t half = together / 2; half > 0; half /= 2) {
        INDEPENDENT
        for (index_t column = 0; column < half * columns; column++) {
            accumulator_t later = get(totals, half * columns + column);
#ifdef FINDS_PLACE
            later.index += half;
#endif
            put(totals, column, combine(get(totals, column), later));
        }
    }
}

VECTOR_UNITS
static void join_slices(sf_segment_job *job, sf_tile tile, void *memory, uint64_t slices) {
    totals_t *totals = memory;
    for (index_t slice = 1; slice < slices; slice++) {
        INDEPENDENT
        for (index_t column = 0; column < tile.columns; column++)
            put(totals, column, combine(get(totals, column), get(totals + slice, column)));
    }
    index_t begin = sf_segment_at(&job->layout, NULL, tile.first).begin;
    for (index_t at = 0; at < tile.columns; at += BATCH) {
        index_t count = smaller(BATCH, tile.columns - at);
        deliver(job, totals, (batch_t){tile.first + at, count, at, begin + at, count, tile.rows});
    }
}

static void reduce_tile(sf_segment_job *job, sf_tile tile) {
    _Alignas(64) totals_t totals;
    fold_slice(job, tile, &totals);
    join_slices(job, tile, &totals, 1);
}

const sf_segment_loops FOR_TYPE(EXPANDED_JOIN(sf_segments, NAME)) = {
    reduce_runs, reduce_tile, fold_slice, join_slices, sizeof(totals_t)};
