#include "harness/report/compare/comparison.h"

#include "harness/data/grouping.h"
#include "harness/experiments/tables/table.h"
#include "sync/hazards.h"

const char *change_text(change outcome) {
    static const char *const texts[] = {
        "no detectable difference", "faster",          "slower",
        "no longer right",          "too few samples", "timed in only one"};
    return texts[outcome];
}

// The roof shows the machine, and a hazard is wrong by luck.
bool is_regression(const cell_pair *cell) {
    return (cell->outcome == SLOWER || cell->outcome == BROKEN) &&
           !sf_is_unsafe(key_of(cell)->variant) && !is_roof(key_of(cell));
}

static double value_or(optional_real real, double otherwise) {
    return real.is_set ? real.value : otherwise;
}

// A primitive's loop is sized anew in every run, so only its round compares.
static summary comparable_time(const run_row *row) {
    if (!row || row->status != ROW_OK)
        return (summary){0};
    summary time = time_of(row);
    time.median = value_or(row->metrics.round_ns, time.median);
    time.low = value_or(row->metrics.round_low_ns, time.low);
    time.high = value_or(row->metrics.round_high_ns, time.high);
    time.has_interval &= time.low > 0;
    return time;
}

static grouping index_of(const stored_run *run) {
    grouping index = group_by_key();
    for (size_t i = 0; i < run->rows->len; i++) {
        const run_row *row = run->rows->pdata[i];
        add_under_key(&index, row->key, row);
    }
    return index;
}

// B's rows for a key of A. The two chosen devices stand for each other, whatever their ids.
static GPtrArray *counterparts_of(cell_key key, const stored_run runs[2],
                                  const grouping indexes[2]) {
    GPtrArray *same = group_of_key(&indexes[1], key);
    if (same || !text_is(key.device, device_at(&runs[0].header, 0)->id))
        return same;
    key.device = device_at(&runs[1].header, 0)->id;
    return group_of_key(&indexes[0], key) ? NULL : group_of_key(&indexes[1], key);
}

static void add_pair(comparison *both, const run_row *before, const run_row *after,
                     summary time_after) {
    cell_pair cell = {{before, after}, .times = {comparable_time(before), time_after}};
    if (cell.times[0].median > 0 && cell.times[1].median > 0)
        cell.ratio = ratio_of(cell.times[1], cell.times[0]);
    if (cell.times[0].count || cell.times[1].count)
        both->cells[both->count++] = cell;
}

static void pair_cells(const stored_run runs[2], comparison *both) {
    grouping indexes[] = {index_of(&runs[0]), index_of(&runs[1])};
    // From B's rows of one key to the time of the last, which all of A's with that key share.
    g_autoptr(GHashTable) matched = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (size_t i = 0; i < runs[0].rows->len; i++) {
        const run_row *row = runs[0].rows->pdata[i];
        GPtrArray *others = counterparts_of(row->key, runs, indexes);
        if (!g_hash_table_contains(matched, others)) {
            summary time = comparable_time(last_in(others));
            g_hash_table_insert(matched, others, g_memdup2(&time, sizeof time));
        }
        add_pair(both, row, last_in(others), *(summary *)g_hash_table_lookup(matched, others));
    }
    for (size_t i = 0; i < runs[1].rows->len; i++) {
        const run_row *row = runs[1].rows->pdata[i];
        if (!g_hash_table_contains(matched, group_of_key(&indexes[1], row->key)))
            add_pair(both, NULL, row, comparable_time(row));
    }
    grouping_release(&indexes[0]);
    grouping_release(&indexes[1]);
}

static change outcome_of(const cell_pair *cell, double threshold) {
    const run_row *after = cell->rows[1];
    if (after && after->status != ROW_OK && after->status != ROW_SKIPPED)
        return BROKEN;
    if (!cell->times[0].count || !cell->times[1].count)
        return NOT_COMPARED;
    if (is_surely_above_one(cell->ratio) && cell->ratio.median > 1 + threshold)
        return SLOWER;
    if (is_surely_below_one(cell->ratio) && cell->ratio.median < 1 / (1 + threshold))
        return FASTER;
    return cell->ratio.has_interval ? NO_DIFFERENCE : TOO_FEW;
}

comparison compare_runs(const stored_run runs[2], double threshold) {
    comparison both = {.cells = g_new(cell_pair, runs[0].rows->len + runs[1].rows->len)};
    compare_machines(runs, &both);
    pair_cells(runs, &both);
    if (both.is_one_machine && both.count)
        allow_for_drift(&both);
    for (size_t i = 0; i < both.count; i++) {
        cell_pair *cell = &both.cells[i];
        cell->outcome = outcome_of(cell, threshold);
        both.counts[cell->outcome]++;
        both.regressions += is_regression(cell);
    }
    return both;
}

void comparison_release(comparison *both) {
    g_free(both->cells);
    g_array_unref(both->differences);
}
