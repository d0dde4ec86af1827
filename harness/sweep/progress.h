// Progress on standard error: a bar on a terminal, and elsewhere a line per batch.
#pragma once

#include <jansson.h>

typedef struct {
    size_t total_cells;
    size_t done_cells;
    double start_ns;
    double end_ns; // as forecast
    double drawn_ns;
    const json_t *batch;
} progress;

void progress_begin_batch(progress *state, const json_t *key, double remaining_ns);
void progress_refresh(progress *state);
void progress_clear(void);
