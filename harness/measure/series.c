#include "harness/measure/series.h"

#include "harness/base/support.h"
#include "harness/measure/statistics.h"

#include <math.h>
#include <stdlib.h>

series series_create(size_t capacity) {
    return (series){.wall_ns = allocate(capacity, sizeof(double)),
                    .device_ns = allocate(capacity, sizeof(double)),
                    .device_wall_ns = allocate(capacity, sizeof(double))};
}

void series_release(series *samples) {
    free(samples->wall_ns);
    free(samples->device_ns);
    free(samples->device_wall_ns);
}

double series_median(const series *samples) {
    return summarize(samples->wall_ns, samples->count).median;
}

bool series_is_settled(const series *samples) {
    summary times = summarize(samples->wall_ns, samples->count);
    return times.has_interval && times.low >= 0.98 * times.median &&
           times.high <= 1.02 * times.median;
}

bool series_is_outclassed(const series *samples, const series *by) {
    double best = INFINITY;
    for (size_t i = 0; i < samples->count; i++)
        best = fmin(best, samples->wall_ns[i]);
    return samples->count >= 3 && best > 1.1 * series_median(by);
}

bool device_time_agrees(double device_ns, double wall_ns, bool resident) {
    // The device's span lies inside the wall's, and fills most of it when that is long.
    if (device_ns > 1.05 * wall_ns + 2e3)
        return false;
    return !resident || device_ns > 0.5 * wall_ns - 0.5e6;
}

void series_record(const series *samples, json_t *row, json_t *metrics) {
    json_t *times = json_array();
    for (size_t i = 0; i < samples->count; i++)
        json_array_append_new(times, json_integer(llround(fmax(samples->wall_ns[i], 1))));
    json_object_set_new(row, "median_ns", json_integer(llround(series_median(samples))));
    json_object_set_new(row, "samples_ns", times);

    double device_ns = summarize(samples->device_ns, samples->count).median;
    double wall_ns = summarize(samples->device_wall_ns, samples->count).median;
    if (device_ns == 0)
        return;
    bool agrees = device_time_agrees(device_ns, wall_ns, field_is(row, "timing", "resident"));
    json_object_set_new(metrics, "device_ns", json_integer(llround(device_ns)));
    json_object_set_new(metrics, "device_time_agrees", json_boolean(agrees));
}

void series_record_round(const series loops[2], uint64_t rounds_between, json_t *metrics) {
    double *differences = allocate(loops[1].count, sizeof *differences);
    for (size_t i = 0; i < loops[1].count; i++)
        differences[i] = (loops[1].wall_ns[i] - loops[0].wall_ns[i]) / (double)rounds_between;
    summary round = summarize(differences, loops[1].count);
    free(differences);
    json_object_update_new(metrics,
                           json_pack("{s:f, s:f, s:f, s:f}", "round_ns", round.median,
                                     "round_low_ns", round.low, "round_high_ns", round.high,
                                     "short_loop_ns", series_median(&loops[0])));
}
