// A cell's samples lie seconds apart, and two runs minutes or days. So runs differ by more than
// their intervals say, even when nothing has changed. All here is in logarithms of ratios.
#include "harness/report/compare/comparison.h"

#include "harness/base/support.h"
#include "harness/data/rows.h"
#include "harness/experiments/experiment.h"

#include <math.h>
#include <stdlib.h>

enum { LEAST_CELLS_FOR_A_MEDIAN = 3, LEAST_CELLS_FOR_A_SCATTER = 6, LEAST_CELLS_FOR_A_CROWD = 6 };
// In mean absolute deviations. That would cover 99% of a normal distribution, but drift has long
// tails.
static const double SCATTERS_ALLOWED = 3.23;

// A regression at some sizes only is scatter too, and must not excuse itself.
static const double MOST_NOISE = 1.2;
// Nor must one that slows everything, as a fault in the harness could.
static const double MOST_PACE = 1.1;

typedef bool relation(const json_t *one, const json_t *other);

static bool in_one_run(const json_t *one, const json_t *other) { return one && other; }

static bool in_one_column(const json_t *one, const json_t *other) {
    return same_column(one, other) && same_table(one, other);
}

static bool in_one_experiment(const json_t *one, const json_t *other) {
    return field_is(one, "experiment", text_field(other, "experiment"));
}

static bool is_any_roof(const json_t *one, const json_t *other) {
    return one && field_is(other, "variant", ROOF_VARIANT);
}

static bool is_its_roof(const json_t *one, const json_t *other) {
    return is_any_roof(one, other) && same_batch(one, other);
}

// Of the figures of the cells that are so related to this one. NAN stands for no figure.
static summary among(const comparison *both, size_t cell, relation *are_related,
                     const double *figures) {
    double *chosen = allocate(both->count, sizeof *chosen);
    size_t count = 0;
    for (size_t i = 0; i < both->count; i++)
        if (!isnan(figures[i]) && are_related(key_of(&both->cells[cell]), key_of(&both->cells[i])))
            chosen[count++] = figures[i];
    summary result = summarize(chosen, count);
    free(chosen);
    return result;
}

// The roof shares no code with the variants. So as far as it and most of them moved the same way,
// the machine did.
static double common_shift(summary roofs, summary cells, double from) {
    double roof = roofs.median - from, crowd = cells.median - from;
    if (!roofs.count || cells.count < LEAST_CELLS_FOR_A_CROWD || roof * crowd <= 0)
        return 0;
    return copysign(fmin(fabs(roof), fabs(crowd)), roof);
}

// How far one side of an interval extends. `pace` and `moved` are positive if they widen this side.
static double reach(double sampled, double noise, double pace, double moved) {
    return fmax(sampled + fmax(pace, 0), noise + pace) + fmax(moved, 0);
}

void allow_for_drift(comparison *both) {
    double *shifts = allocate(both->count, sizeof *shifts);
    double *scatters = allocate(both->count, sizeof *scatters);
    double *times = allocate(both->count, sizeof *times);
    for (size_t i = 0; i < both->count; i++) {
        shifts[i] = both->cells[i].ratio.has_interval ? log(both->cells[i].ratio.median) : NAN;
        times[i] = both->cells[i].times[0].median;
    }
    // Most changes of code move a variant's sizes together. How far they scatter is drift.
    for (size_t i = 0; i < both->count; i++) {
        summary column = among(both, i, in_one_column, shifts);
        scatters[i] =
            column.count >= LEAST_CELLS_FOR_A_MEDIAN ? fabs(shifts[i] - column.median) : NAN;
    }
    summary usual = among(both, 0, in_one_run, shifts);
    double pace = common_shift(among(both, 0, is_any_roof, shifts), usual, 0);
    pace = copysign(fmin(fabs(pace), log(MOST_PACE)), pace);
    for (size_t i = 0; i < both->count; i++) {
        summary *ratio = &both->cells[i].ratio;
        if (!ratio->has_interval)
            continue;
        summary own = among(both, i, in_one_column, scatters);
        if (own.count < LEAST_CELLS_FOR_A_SCATTER)
            own = among(both, i, in_one_experiment, scatters);
        double noise = fmin(SCATTERS_ALLOWED * own.mean, log(MOST_NOISE));
        summary roof = among(both, i, is_its_roof, shifts);
        double moved = common_shift(roof, among(both, i, same_batch, shifts), usual.median);
        // What else moved the roof reaches the part of a cell's time that the roof takes too.
        double share = fmin(1, among(both, i, is_its_roof, times).median / times[i]);
        moved += roof.count ? log1p(share * expm1(roof.median - usual.median - moved)) : 0;
        ratio->low =
            ratio->median / exp(reach(log(ratio->median / ratio->low), noise, pace, moved));
        ratio->high =
            ratio->median * exp(reach(log(ratio->high / ratio->median), noise, -pace, -moved));
    }
    free(shifts);
    free(scatters);
    free(times);
}
