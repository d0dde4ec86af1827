#include "harness/run/forecast.h"

#include "harness/companions/companion.h"
#include "harness/measure/measure.h"
#include "harness/measure/statistics.h"
#include "harness/run/rows.h"
#include "harness/support.h"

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

static double work_of(const json_t *key) {
    const companion *plan = experiment_find(text_field(key, "experiment"))->companion;
    return plan ? plan->work(key) : (double)count_field(key, "n");
}

double forecast_ns(const json_t *rows, const json_t *key, unsigned repeat, bool is_brief) {
    enum { CHECK_RUNS = 2 };
    const json_t *precedent = best_precedent(rows, key);
    double per_element = 1;
    if (precedent)
        per_element = json_number_value(json_object_get(precedent, "median_ns")) /
                      fmax(work_of(precedent), 1);
    uint64_t n = count_field(key, "n");
    double run_ns = per_element * work_of(key);
    if (repeat)
        return run_ns * (CHECK_RUNS + repeat);
    return CHECK_RUNS * run_ns +
           fmax(SAMPLES_FOR_AN_INTERVAL * run_ns, sampling_budget_ns(n, is_brief));
}
