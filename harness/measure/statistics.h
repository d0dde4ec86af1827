#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { SAMPLES_FOR_AN_INTERVAL = 6 };

typedef struct {
    double median;
    // Holds the true median with a probability of at least 95%, whatever the distribution.
    // Both are the median if there are too few samples.
    double low;
    double high;
    bool has_interval;
} summary;

summary summarize(const double *samples, size_t count);
