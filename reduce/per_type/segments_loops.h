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
    LONG_RUN = 1 << 12, // from here on, the loops for whole arrays are faster
    ROWS_AT_ONCE = 4,
    AHEAD = 4096 / sizeof(element_t), // how far a prefetch is
    NARROW = 256 / sizeof(element_t),
};

_Static_assert(2 * BATCH * LANES <= SF_TILE_COLUMNS, "a batch needs room for a tree of its lanes");

FUNCTION inputs_t inputs_from(const sf_segment_job *job, index_t begin) {
    return from_elements((const element_t *)job->inputs[0] + begin,
                         (const element_t *)job->inputs[1] + begin, job->layout.elements - begin);
}

// The arithmetic fills a core's window, so by itself it would have too few reads under way. The
// address may lie past the input, and is not read then.
FUNCTION void prefetch_from(const element_t *elements, index_t index) {
    prefetch_line((void *)((uintptr_t)elements + index * sizeof *elements)); // NOLINT
}

FUNCTION void prefetch(inputs_t inputs, index_t index) {
    prefetch_from(inputs.elements, index);
#ifdef TWO_INPUTS
    prefetch_from(inputs.partners, index);
#endif
}

#ifdef FINDS_PLACE // a later element loses every tie, which saves comparing the places
FUNCTION accumulator_t before_row(index_t row) { return candidate(HIGHEST_KEY, row); }
FUNCTION accumulator_t append(accumulator_t total, accumulator_t later) {
    return (accumulator_t){later.key < total.key ? later.index : total.index,
                           lower(later.key, total.key)};
}
#else
#define before_row(row) identity()
#define append combine
#endif

// A run is folded into the lanes of one vector, which go to `totals` from `at` on. The first vector
// takes what whole ones would leave over, so that no loop takes single elements.
FUNCTION void fold_run(const sf_segment_job *job, sf_segment run, totals_t *totals, index_t at) {
    inputs_t inputs = inputs_from(job, run.begin);
    lane_t head = run.length ? (lane_t)((run.length - 1) % LANES + 1) : 0;
    totals_t lanes;
    prefetch(inputs, AHEAD);
    ACROSS_LANES
    for (lane_t lane = 0; lane < LANES; lane++)
        put(&lanes, lane, only_if(lane < head, fetch(inputs, lane)));
    for (index_t step = head; step < run.length; step += LANES) {
        prefetch(inputs, step + AHEAD);
        ACROSS_LANES
        for (lane_t lane = 0; lane < LANES; lane++)
            put(&lanes, lane, append(get(&lanes, lane), fetch(inputs, step + lane)));
    }
    ACROSS_LANES
    for (lane_t lane = 0; lane < LANES; lane++)
        put(totals, at + lane, get(&lanes, lane));
    if (ROUNDS && run.length == 0) // the sum of nothing is +0
        put(totals, at, lift(0, 0));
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

// A batch ends before a run that is long, or whose first vector would pass the input's end.
FUNCTION batch_t fold_batch(const sf_segment_job *job, index_t first, index_t end,
                            totals_t *totals) {
    const uint64_t *offsets = job->offsets;
    batch_t batch = {first, .begin = sf_segment_at(&job->layout, offsets, first).begin, .rows = 1};
    for (index_t next = first; next < smaller(first + BATCH, end); next++, batch.count++) {
        sf_segment run = {batch.begin + batch.width,
                          offsets ? offsets[next + 1] - offsets[next] : job->layout.length};
        if (run.length >= LONG_RUN || run.begin + LANES > job->layout.elements)
            break;
        fold_run(job, run, totals, batch.count * LANES);
        batch.width += run.length;
    }
    return batch;
}

VECTOR_UNITS
static void reduce_runs(sf_segment_job *job, uint64_t first, uint64_t end) {
    const sf_segment_job own = {.inputs = {job->inputs[0], job->inputs[1]},
                                job->layout,
                                job->offsets}; // which no store can change
    _Alignas(64) totals_t totals;
    while (first < end) {
        batch_t batch = fold_batch(&own, first, end, &totals);
        if (batch.count == 0) {
            sf_reduce_alone(job, first++);
            continue;
        }
        for (index_t unused = batch.count * LANES; unused < (index_t)BATCH * LANES; unused++)
            put(&totals, unused, identity());
        batch.at = join_lanes(&totals);
        deliver(job, &totals, batch);
        first += batch.count;
    }
}

// Rows that lie `pitch` elements apart, and are numbered from `first` on by `step`.
typedef struct {
    inputs_t inputs;
    index_t pitch, first, step;
} rows_t;

FUNCTION void add_to_column(rows_t rows, u32 count, index_t column, totals_t *totals) {
    accumulator_t total = get(totals, column);
    UNROLL
    for (u32 row = 0; row < count; row++) {
        index_t at = row * rows.pitch + column;
        total = append(total, LIFT(rows.inputs, rows.inputs.elements[at], rows.inputs.partners[at],
                                   rows.first + row * rows.step));
    }
    put(totals, column, total);
}

// `next` is the distance to the elements that will be read after these.
FUNCTION void add_rows(rows_t rows, u32 count, index_t columns, index_t next, totals_t *totals) {
    index_t column = 0;
    for (; column + LANES <= columns; column += LANES) {
        index_t ahead = column + smaller(columns, AHEAD / 2), apart = rows.pitch;
        ahead += ahead < columns ? 0 : next - columns;
        if (rows.pitch == columns) { // the rows are one stream, which comes fastest in its order
            ahead = next + AHEAD + count * column;
            apart = LANES;
        }
        UNROLL
        for (u32 row = 0; row < count; row++)
            prefetch(rows.inputs, ahead + row * apart);
        ACROSS_LANES
        for (lane_t lane = 0; lane < LANES; lane++)
            add_to_column(rows, count, column + lane, totals);
    }
    for (; column < columns; column++)
        add_to_column(rows, count, column, totals);
}

// Narrow rows would not fill the vectors, so `together` of them count as one wide row.
VECTOR_UNITS
static void fold_slice(const sf_segment_job *job, sf_tile slice, void *memory) {
    enum { FEWEST_WIDE_ROWS = 16 };
    totals_t *totals = memory;
    index_t stride = job->layout.stride, columns = slice.columns;
    index_t together = 1;
    while (together * stride <= NARROW && together * FEWEST_WIDE_ROWS <= slice.rows)
        together *= 2;
    for (index_t column = 0; column < together * columns; column++)
        put(totals, column, before_row(slice.first_row));

    index_t begin = sf_segment_at(&job->layout, NULL, slice.first).begin;
    index_t pitch = together * stride, end = slice.first_row + slice.rows;
    for (index_t row = slice.first_row, taken; row < end; row += taken) {
        rows_t rows = {inputs_from(job, begin + row * stride), pitch, row, together};
        taken = (row + ROWS_AT_ONCE * together <= end ? ROWS_AT_ONCE : 1) * together;
        // After the last rows come the first of the next tile.
        index_t next = row + taken < end || columns == stride
                           ? taken * stride
                           : columns - (row - slice.first_row) * stride;
        if (taken > together)
            add_rows(rows, ROWS_AT_ONCE, together * columns, next, totals);
        else
            add_rows(rows, 1, smaller(together, end - row) * columns, next, totals);
    }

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

// Rounding short columns takes as long as adding them, and the memory would stand idle meanwhile.
FUNCTION void prefetch_next_tile(const sf_segment_job *job, sf_tile tile, index_t begin,
                                 index_t at) {
    for (index_t column = at; column < at + BATCH; column += LANES) {
        for (index_t row = 0; row < smaller(tile.rows, ROWS_AT_ONCE); row++)
            prefetch(inputs_from(job, begin), row * job->layout.stride + tile.columns + column);
        prefetch_from(job->results, tile.first + column + (index_t)4 * BATCH);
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
        if (ROUNDS)
            prefetch_next_tile(job, tile, begin, at);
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
