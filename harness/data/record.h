// A run as JSON, which is how the sweep holds it.
#pragma once

#include "harness/data/run.h"

typedef struct {
    json_t *header;
    json_t *rows;
    size_t intact_bytes; // of rows.jsonl
} run_record;

// Release the record even if this fails.
sf_status run_load(const char *folder, run_record *record);
void run_release(run_record *record);

bool run_is_finished(const run_record *record);
