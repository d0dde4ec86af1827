// Reading a run folder: run.json and rows.jsonl.
#pragma once

#include "kernels/runtime/status.h"

#include <jansson.h>
#include <stdbool.h>

#define RUN_HEADER_FILE "run.json"
#define RUN_ROWS_FILE "rows.jsonl"

enum { RUN_FORMAT = 1 };

typedef struct {
    json_t *header;
    json_t *rows;
    size_t intact_bytes; // of rows.jsonl
    bool is_torn;        // a kill or an interrupted copy has cut its last line short
} run_record;

bool run_exists(const char *folder);

// Release the record even if this fails.
sf_status run_load(const char *folder, run_record *run);
void run_release(run_record *run);

bool run_is_finished(const run_record *run);
void note_if_incomplete(const run_record *run, const char *folder);
