// Check, then time: the one path by which a cell becomes a row.
#pragma once

#include "harness/measure/cell.h"

typedef struct {
    unsigned repeat; // exactly this many samples; 0 to sample until the median is settled
    void (*announce)(size_t cell_index); // before each step that could crash or hang
    void (*deliver)(json_t *row);        // takes the row over
    bool is_brief;                       // sample each cell for less time
    double one_sample_above_ns;          // 0 for 20 s
    bool checks_with_threads;            // which must be gone before a CPU device runs
} measure_settings;

// Measures cells that share an input, in turns. After a device failure it stops, as the device can
// no longer be trusted, and returns false; the cells without a row are then still to do.
bool measure_batch(cell *cells, size_t count, const measure_settings *settings);

// How long a cell of `n` elements is sampled once it has enough samples for an interval.
double sampling_budget_ns(uint64_t n, bool is_brief);

// A row with no time.
json_t *untimed_row(const json_t *key, const char *status, const char *reason);
json_t *failure_row(const json_t *key, sf_status status);
