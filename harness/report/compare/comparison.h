// Two runs, cell by cell. docs/reports.md gives the method.
#pragma once

#include "harness/data/record.h"
#include "harness/measure/statistics.h"

typedef enum {
    NO_DIFFERENCE,
    FASTER,
    SLOWER,
    BROKEN,       // timed in A, and wrong, failed or declined in B
    TOO_FEW,      // samples for an interval
    NOT_COMPARED, // timed in only one
    CHANGE_KINDS,
} change;

typedef struct {
    const json_t *rows[2]; // one may be NULL
    summary times[2];      // with a count of 0 where there is none
    summary ratio;         // B's time over A's
    change outcome;
} cell_pair;

typedef struct {
    cell_pair *cells; // those that at least one run timed
    size_t count;
    bool is_one_machine;
} comparison;

// `threshold` is the least difference that counts, as a fraction. The caller frees the cells.
comparison compare_runs(const run_record runs[2], double threshold);

const char *change_text(change outcome);
bool is_regression(const cell_pair *cell);

static inline const json_t *key_of(const cell_pair *cell) {
    return cell->rows[cell->rows[0] == NULL];
}

// On one machine, widens the intervals by the drift between the runs.
void allow_for_drift(comparison *both);

// From each fact of the machines and builds that differs to its two values. The caller releases it.
json_t *differences_between(const run_record runs[2]);
bool are_one_machine(const run_record runs[2]);
