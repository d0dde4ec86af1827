// The forms that a report takes.
#pragma once

#include "harness/report/table.h"

#include <stdio.h>

#define DOCUMENT_TITLE "syncfold report"

// A document's figures and pictures are files in `folder` by now.
void write_terminal(FILE *out, const json_t *document);
void write_markdown(FILE *out, const json_t *document);
void write_html(FILE *out, const json_t *document, const char *folder);
void write_latex(FILE *out, const json_t *document);

// Every figure and sheet as a macro, for papers. `set` may have no tables.
void write_latex_values(FILE *out, const json_t *document, const table_set *set);

// With more than one run, a first column has each one's letter.
void write_csv(FILE *out, const table_set *sets, size_t count);
