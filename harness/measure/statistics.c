#include "harness/measure/statistics.h"

#include "harness/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int ascending(const void *left, const void *right) {
    double one = *(const double *)left;
    double other = *(const double *)right;
    return (one > other) - (one < other);
}

// The number of samples below the median is binomial. This is the most that can be dropped at each
// end while the chance of missing the median on that side stays within 2.5%.
static size_t samples_outside(size_t count) {
    double log_chance = -(double)count * log(2);
    double tail = exp(log_chance);
    for (size_t dropped = 0;; dropped++) {
        log_chance += log((double)(count - dropped) / (double)(dropped + 1));
        tail += exp(log_chance);
        if (tail > 0.025)
            return dropped;
    }
}

summary summarize(const double *samples, size_t count) {
    if (count == 0)
        return (summary){0};
    double *sorted = allocate(count, sizeof *sorted);
    memcpy(sorted, samples, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, ascending);
    double median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
    summary result = {median, median, median, count >= SAMPLES_FOR_AN_INTERVAL};
    if (result.has_interval) {
        size_t dropped = samples_outside(count);
        result.low = sorted[dropped];
        result.high = sorted[count - 1 - dropped];
    }
    free(sorted);
    return result;
}
