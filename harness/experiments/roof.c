#include "harness/experiments/roof.h"

#include "harness/experiments/workload.h"
#include "harness/measure/statistics.h"
#include "harness/support.h"

#include <math.h>

enum { MOST_SETTINGS = 16, MOST_TRIALS = 15, LEAST_TRIALS = 3 };

sf_status roof_choose_setting(cell *self, size_t *setting, size_t count) {
    double times[MOST_SETTINGS][MOST_TRIALS];
    SF_TRY(self->functions->reset(self, INPUT_REAL));
    if (sf_device_describe(self->device)->is_simulated)
        return SF_OK;
    double stop = now_ns() + 0.5e9;
    size_t trials = 0;
    for (; trials < LEAST_TRIALS || (trials < MOST_TRIALS && now_ns() < stop); trials++) {
        for (*setting = 0; *setting < count; ++*setting) {
            // As in a turn: the first run brings the caches into the setting's own state.
            if (now_ns() < stop)
                SF_TRY(self->functions->run(self));
            double start = now_ns();
            SF_TRY(self->functions->run(self));
            times[*setting][trials] = now_ns() - start;
        }
    }
    double best = INFINITY;
    for (size_t candidate = 0; candidate < count; candidate++) {
        double median = summarize(times[candidate], trials).median;
        if (median < best) {
            best = median;
            *setting = candidate;
        }
    }
    return SF_OK;
}

bool roof_checksum_is_right(const cell *self, input_kind kind, const uint32_t *parts,
                            size_t count) {
    uint32_t expected = ((const workload *)self->shared)->checksums[kind];
    uint32_t checksum = 0;
    for (size_t i = 0; i < count; i++)
        checksum += parts[i];
    if (checksum != expected)
        sf_set_error("the words add up to %u, not %u", checksum, expected);
    return checksum == expected;
}
