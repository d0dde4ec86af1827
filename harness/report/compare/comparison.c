#include "harness/report/compare/comparison.h"

#include "harness/base/support.h"
#include "harness/data/rows.h"
#include "harness/experiments/experiment.h"
#include "sync/hazards.h"

const char *change_text(change outcome) {
    static const char *const texts[] = {
        "no detectable difference", "faster",          "slower",
        "no longer right",          "too few samples", "timed in only one"};
    return texts[outcome];
}

// The roof shows the machine, and a hazard is wrong by luck.
bool is_regression(const cell_pair *cell) {
    const char *variant = text_field(key_of(cell), "variant");
    return (cell->outcome == SLOWER || cell->outcome == BROKEN) && !sf_is_unsafe(variant) &&
           !field_is(key_of(cell), "variant", ROOF_VARIANT);
}

// A primitive's loop is sized anew in every run, so only its round compares.
static summary time_of(const json_t *row) {
    if (!field_is(row, "status", "ok"))
        return (summary){0};
    summary time = summarize_row(row);
    json_t *metrics = json_object_get(row, "metrics");
    json_unpack(metrics, "{s?F, s?F, s?F}", "round_ns", &time.median, "round_low_ns", &time.low,
                "round_high_ns", &time.high);
    time.has_interval &= time.low > 0;
    return time;
}

static json_t *chosen_device(const run_record *run) {
    return json_object_get(json_array_get(json_object_get(run->header, "devices"), 0), "id");
}

// The two chosen devices stand for each other, whatever their ids.
static json_t *counterpart_of(json_t *row, const run_record runs[2], const json_t *indexes[2]) {
    json_t *other = index_get(indexes[1], row);
    if (other || !json_equal(json_object_get(row, "device"), chosen_device(&runs[0])))
        return other;
    json_t *key = json_copy(row);
    json_object_set(key, "device", chosen_device(&runs[1]));
    other = index_get(indexes[0], key) ? NULL : index_get(indexes[1], key);
    json_decref(key);
    return other;
}

static void add_pair(comparison *both, const json_t *before, const json_t *after) {
    cell_pair cell = {{before, after}, .times = {time_of(before), time_of(after)}};
    if (cell.times[0].median > 0 && cell.times[1].median > 0)
        cell.ratio = ratio_of(cell.times[1], cell.times[0]);
    if (cell.times[0].count || cell.times[1].count)
        both->cells[both->count++] = cell;
}

static change outcome_of(const cell_pair *cell, double threshold) {
    const json_t *after = cell->rows[1];
    if (after && !field_is(after, "status", "ok") && !field_is(after, "status", "skipped"))
        return BROKEN;
    if (!cell->times[0].count || !cell->times[1].count)
        return NOT_COMPARED;
    if (is_surely_above_one(cell->ratio) && cell->ratio.median > 1 + threshold)
        return SLOWER;
    if (is_surely_below_one(cell->ratio) && cell->ratio.median < 1 / (1 + threshold))
        return FASTER;
    return cell->ratio.has_interval ? NO_DIFFERENCE : TOO_FEW;
}

comparison compare_runs(const run_record runs[2], double threshold) {
    size_t most = json_array_size(runs[0].rows) + json_array_size(runs[1].rows);
    comparison both = {allocate(most, sizeof(cell_pair)), .is_one_machine = are_one_machine(runs)};
    json_t *indexes[] = {index_rows(runs[0].rows), index_rows(runs[1].rows)};
    json_t *matched = json_object();
    size_t i;
    json_t *row;
    json_array_foreach (runs[0].rows, i, row) {
        json_t *other = counterpart_of(row, runs, (const json_t **)indexes);
        if (other)
            index_add(matched, other);
        add_pair(&both, row, other);
    }
    json_array_foreach (runs[1].rows, i, row)
        if (!index_get(matched, row))
            add_pair(&both, NULL, row);
    json_decref(matched);
    json_decref(indexes[0]);
    json_decref(indexes[1]);

    if (both.is_one_machine)
        allow_for_drift(&both);
    for (i = 0; i < both.count; i++)
        both.cells[i].outcome = outcome_of(&both.cells[i], threshold);
    return both;
}
