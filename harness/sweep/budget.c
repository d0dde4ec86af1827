#include "harness/sweep/budget.h"

#include "harness/base/numbers.h"
#include "harness/data/rows.h"
#include "harness/measure/measure.h"
#include "harness/sweep/forecast.h"
#include "kernels/runtime/team.h"

#include <math.h>

double bytes_needed(const json_t *key, const json_t *device) {
    const experiment *study = experiment_of(key);
    return study->host_bytes_needed ? study->host_bytes_needed(key, device) : 0;
}

sf_status check_memory(const json_t *key, const json_t *device) {
    // The rest is for the runtimes' compilers and the system.
    double usable = 0.9 * (double)sf_host_topology()->memory_bytes;
    double needed = bytes_needed(key, device);
    if (needed <= usable)
        return SF_OK;
    return sf_fail(
        SF_NO_MEMORY,
        "size %s is beyond memory: %s, %s, needs %s, and %s of this process's %s can be used",
        size_text(count_field(key, "n")).text, text_field(key, "type"), text_field(key, "timing"),
        bytes_text(needed).text, bytes_text(usable).text,
        bytes_text((double)sf_host_topology()->memory_bytes).text);
}

static double forecast(const supervision *sweep, const json_t *key) {
    return forecast_ns(sweep->store->run.rows, key, sweep->settings->repeat,
                       experiment_of(key)->has_many_cells);
}

static double work_left_ns(const supervision *sweep, const experiment *study, bool only_required) {
    double total = 0;
    for (size_t i = 0; i < json_array_size(sweep->keys); i++) {
        const json_t *key = json_array_get(sweep->keys, i);
        if (experiment_of(key) == study && (!only_required || cell_is_required(key)) &&
            !index_get(sweep->done, key))
            total += forecast(sweep, key);
    }
    return total;
}

static double share_left_ns(const supervision *sweep, const experiment *study) {
    const sweep_settings *settings = sweep->settings;
    if (!settings->has_budget)
        return INFINITY;
    double share = settings->budget_seconds ? settings->budget_seconds : study->share_seconds;
    return share * 1e9 - (study == sweep->study ? now_ns() - sweep->study_start_ns : 0);
}

double time_left_ns(const supervision *sweep) {
    double total = 0;
    const experiment *study;
    for (size_t i = 0; (study = experiment_at(i)); i++)
        total += fmax(work_left_ns(sweep, study, true),
                      fmin(work_left_ns(sweep, study, false), share_left_ns(sweep, study)));
    return total;
}

// The spare time goes to the quickest of the optional cells first.
static bool fits_budget(const supervision *sweep, const json_t *pending, const json_t *key,
                        double spare_ns) {
    static const double QUICK_NS = 4e9; // forecasts from small sizes are too rough to refuse these
    double own_ns = forecast(sweep, key);
    if (own_ns < QUICK_NS && share_left_ns(sweep, sweep->study) > 0)
        return true;
    for (size_t i = 0; i < json_array_size(pending); i++) {
        const json_t *other = json_array_get(pending, i);
        if (!cell_is_required(other) && forecast(sweep, other) <= own_ns)
            spare_ns -= forecast(sweep, other);
    }
    return spare_ns >= 0;
}

json_t *rows_over_budget(const supervision *sweep, const json_t *pending) {
    const json_t *device = json_array_get(json_object_get(sweep->store->run.header, "devices"), 0);
    double spare_ns = share_left_ns(sweep, sweep->study) - work_left_ns(sweep, sweep->study, true);
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(pending); i++) {
        const json_t *key = json_array_get(pending, i);
        if (check_memory(key, device) != SF_OK) {
            json_array_append_new(rows, failure_row(key, SF_NO_MEMORY));
        } else if (!cell_is_required(key) && !fits_budget(sweep, pending, key, spare_ns)) {
            sf_set_error("over the time budget: it would take about %s",
                         duration_text(forecast(sweep, key)).text);
            json_array_append_new(rows, untimed_row(key, "skipped", sf_last_error()));
        }
    }
    return rows;
}
