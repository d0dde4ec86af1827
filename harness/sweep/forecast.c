#include "harness/sweep/forecast.h"

#include "harness/base/support.h"
#include "harness/data/rows.h"
#include "harness/experiments/companions/companion.h"
#include "harness/measure/measure.h"
#include "harness/measure/statistics.h"

#include <math.h>

// The column's largest measured size says the most, and one of the same table says more still.
static const json_t *best_precedent(const json_t *rows, const json_t *key) {
    const json_t *best = NULL;
    double best_weight = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (!same_column(row, key) || !field_is(row, "status", "ok") ||
            !field_is(row, "experiment", text_field(key, "experiment")))
            continue;
        double weight = (double)count_field(row, "n") * (same_table(row, key) ? 1e6 : 1);
        if (weight > best_weight) {
            best = row;
            best_weight = weight;
        }
    }
    return best;
}

static double work_of(const companion *plan, const json_t *key) {
    return plan ? plan->work(key) : (double)count_field(key, "n");
}

double forecast_ns(const json_t *rows, const json_t *key, unsigned repeat, bool is_brief) {
    enum { CHECK_RUNS = 2 };
    const companion *plan = experiment_find(text_field(key, "experiment"))->companion;
    const json_t *precedent = best_precedent(rows, key);
    uint64_t n = count_field(key, "n");
    double run_ns = (double)n;
    if (precedent)
        run_ns = json_number_value(json_object_get(precedent, "median_ns")) * work_of(plan, key) /
                 fmax(work_of(plan, precedent), 1);
    if (repeat)
        return run_ns * (CHECK_RUNS + repeat);
    if (plan && run_ns > companion_one_sample_above_ns(plan))
        return run_ns * (CHECK_RUNS + 1);
    return CHECK_RUNS * run_ns +
           fmax(SAMPLES_FOR_AN_INTERVAL * run_ns, sampling_budget_ns(n, is_brief));
}
