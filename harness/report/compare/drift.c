// A cell's samples lie seconds apart, and two runs minutes or days. So runs differ by more than
// their intervals say, even when nothing has changed. All here is in logarithms of ratios.
#include "harness/report/compare/comparison.h"

#include "harness/base/support.h"
#include "harness/data/grouping.h"

#include <math.h>

enum { LEAST_CELLS_FOR_A_MEDIAN = 3, LEAST_CELLS_FOR_A_SCATTER = 6, LEAST_CELLS_FOR_A_CROWD = 6 };
// In mean absolute deviations. That would cover 99% of a normal distribution, but drift has long
// tails.
static const double SCATTERS_ALLOWED = 3.23;

// A regression at some sizes only is scatter too, and must not excuse itself.
static const double MOST_NOISE = 1.2;
// Nor must one that slows everything, as a fault in the harness could.
static const double MOST_PACE = 1.1;

static cell_key run_key(const cell_key *key G_GNUC_UNUSED) { return (cell_key){0}; }

static cell_key experiment_key(const cell_key *key) {
    return (cell_key){.experiment = key->experiment};
}

// For each cell, a summary of the figures of all that have the same `shared` with it. NAN stands
// for no figure.
static summary *among(const comparison *both, cell_key (*shared)(const cell_key *),
                      const double *figures) {
    g_auto(grouping) groups = group_by_key();
    for (size_t i = 0; i < both->count; i++)
        add_under_key(&groups, shared(key_of(&both->cells[i])), &figures[i]);
    summary *results = allocate(both->count, sizeof(summary));
    g_autofree double *chosen = allocate(both->count, sizeof(double));
    for (size_t group = 0; group < group_count(&groups); group++) {
        const GPtrArray *members = group_at(&groups, group);
        size_t count = 0;
        for (size_t i = 0; i < members->len; i++)
            if (!isnan(*(const double *)members->pdata[i]))
                chosen[count++] = *(const double *)members->pdata[i];
        summary result = summarize(chosen, count);
        for (size_t i = 0; i < members->len; i++)
            results[(const double *)members->pdata[i] - figures] = result;
    }
    return results;
}

// Most changes of code move a variant's sizes together. How far they scatter is drift.
static double *noise_in(const comparison *both, const double *shifts) {
    g_autofree summary *columns = among(both, column_key, shifts);
    g_autofree double *scatters = allocate(both->count, sizeof(double));
    for (size_t i = 0; i < both->count; i++)
        scatters[i] = columns[i].count >= LEAST_CELLS_FOR_A_MEDIAN
                          ? fabs(shifts[i] - columns[i].median)
                          : NAN;
    g_autofree summary *own = among(both, column_key, scatters);
    g_autofree summary *wider = among(both, experiment_key, scatters);
    double *noise = allocate(both->count, sizeof(double));
    for (size_t i = 0; i < both->count; i++) {
        double scatter = own[i].count >= LEAST_CELLS_FOR_A_SCATTER ? own[i].mean : wider[i].mean;
        noise[i] = fmin(SCATTERS_ALLOWED * scatter, log(MOST_NOISE));
    }
    return noise;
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
    g_autofree double *shifts = allocate(both->count, sizeof(double));
    g_autofree double *roof_shifts = allocate(both->count, sizeof(double));
    g_autofree double *roof_times = allocate(both->count, sizeof(double));
    for (size_t i = 0; i < both->count; i++) {
        const cell_pair *cell = &both->cells[i];
        shifts[i] = cell->ratio.has_interval ? log(cell->ratio.median) : NAN;
        roof_shifts[i] = is_roof(key_of(cell)) ? shifts[i] : NAN;
        roof_times[i] = is_roof(key_of(cell)) ? cell->times[0].median : NAN;
    }
    g_autofree double *noise = noise_in(both, shifts);
    g_autofree summary *usual = among(both, run_key, shifts);
    g_autofree summary *all_roofs = among(both, run_key, roof_shifts);
    g_autofree summary *batches = among(both, batch_key, shifts);
    g_autofree summary *roofs = among(both, batch_key, roof_shifts);
    g_autofree summary *roof_ns = among(both, batch_key, roof_times);
    double pace = common_shift(*all_roofs, *usual, 0);
    pace = copysign(fmin(fabs(pace), log(MOST_PACE)), pace);
    for (size_t i = 0; i < both->count; i++) {
        summary *ratio = &both->cells[i].ratio;
        if (!ratio->has_interval)
            continue;
        double moved = common_shift(roofs[i], batches[i], usual->median);
        // What else moved the roof reaches the part of a cell's time that the roof takes too.
        double share = fmin(1, roof_ns[i].median / both->cells[i].times[0].median);
        if (roofs[i].count)
            moved += log1p(share * expm1(roofs[i].median - usual->median - moved));
        ratio->low =
            ratio->median / exp(reach(log(ratio->median / ratio->low), noise[i], pace, moved));
        ratio->high =
            ratio->median * exp(reach(log(ratio->high / ratio->median), noise[i], -pace, -moved));
    }
}
