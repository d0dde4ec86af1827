// What goes into a report.
#pragma once

#include "harness/data/run.h"
#include "harness/report/formats/formats.h"

// The machine and the command, and what each experiment cost.
void add_run_part(GPtrArray *document, const stored_run *run, const GPtrArray *tables);
// `folder` holds the run's pictures.
void add_table_parts(GPtrArray *document, const GPtrArray *tables, const char *folder);
void add_claims_part(GPtrArray *document, const stored_run *run);

// One document, in which the lines of the runs' sheets take turns. It takes their images.
GPtrArray *side_by_side(GPtrArray *const *documents, const stored_run *runs, char *const *folders,
                        size_t count);
