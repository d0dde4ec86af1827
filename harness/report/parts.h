// What goes into a report.
#pragma once

#include "harness/report/table.h"

// The machine and the command, and what each experiment cost.
void add_run_part(json_t *document, const run_record *run, const table_set *set);
void add_claims_part(json_t *document, const run_record *run);
// `folder` holds the run's pictures.
void add_table_part(json_t *document, const table *grid, const char *folder);

// One document, in which the lines of the runs' sheets take turns. The caller releases it.
json_t *side_by_side(const json_t *documents, char *const *folders);

// A, B, ... for up to MOST_RUNS.
enum { MOST_RUNS = 26 };
static inline char run_letter(size_t run) { return (char)('A' + run); }
