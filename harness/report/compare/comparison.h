// Two runs, cell by cell. docs/reports.md gives the method.
#pragma once

#include "harness/data/run.h"
#include "harness/measure/statistics.h"

#include <stdio.h>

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
    const run_row *rows[2]; // one may be NULL
    summary times[2];       // with a count of 0 where there is none
    summary ratio;          // B's time over A's
    change outcome;
} cell_pair;

typedef struct {
    cell_pair *cells; // those that at least one run timed
    size_t count;
    size_t counts[CHANGE_KINDS];
    size_t regressions;
    GArray *differences; // of run_difference
    bool is_one_machine;
} comparison;

// `threshold` is the least difference that counts, as a fraction.
comparison compare_runs(const stored_run runs[2], double threshold);
void comparison_release(comparison *both);

const char *change_text(change outcome);
bool is_regression(const cell_pair *cell);

static inline const cell_key *key_of(const cell_pair *cell) {
    return &cell->rows[cell->rows[0] == NULL]->key;
}

// On one machine, widens the intervals by the drift between the runs.
void allow_for_drift(comparison *both);

// A fact of the machines or the builds.
typedef struct {
    const char *name;
    const named_value *values[2]; // NULL where a run lacks it
} run_difference;

// Fills in `differences` and `is_one_machine`.
void compare_machines(const stored_run runs[2], comparison *both);

void print_comparison(FILE *out, const comparison *both);
