// The forms that a report takes.
#pragma once

#include "harness/experiments/tables/table.h"

#include <stdio.h>

#define DOCUMENT_TITLE "syncfold report"

// A document's figures and pictures are files in `folder` by now.
void write_terminal(FILE *out, const GPtrArray *document);
void write_markdown(FILE *out, const GPtrArray *document);
void write_html(FILE *out, const GPtrArray *document, const char *folder);
void write_latex(FILE *out, const GPtrArray *document);

// Every figure and sheet as a macro, for papers. `tables` may be NULL.
void write_latex_values(FILE *out, const GPtrArray *document, const GPtrArray *tables,
                        const char *chosen_device);

// With more than one run, a first column has each one's letter.
void write_csv(FILE *out, GPtrArray *const *tables, size_t run_count);
