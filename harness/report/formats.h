// The forms that a report takes.
#pragma once

#include "harness/numbers.h"
#include "harness/report/table.h"

#include <stdio.h>

// A time, or the status of a cell that has none.
short_text time_text(const table_entry *entry);
short_text rate_text(const table_entry *entry);

void write_terminal(FILE *out, const table_set *set);
void write_markdown(FILE *out, const run_record *run, const table_set *set, bool with_figures);
void write_csv(FILE *out, const table_set *set);

// From the names of the table's figures to gnuplot's scripts for them. The caller releases it.
json_t *figures_of(const table *grid);
