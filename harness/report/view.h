// Some experiments are no table of sizes against variants. A view shows theirs as sheets and
// figures of its own.
#pragma once

#include "harness/report/table.h"

#include <stdio.h>

typedef struct {
    const char *experiment;
    void (*add_sheets)(const table *grid, json_t *sheets);
    bool figure_per_size; // or else there is one
    // gnuplot's commands. False, with none written, if there is nothing to draw. May be NULL.
    bool (*draw)(FILE *script, const table *grid, size_t size);
} view;

extern const view strategies_view, ladder_view, primitives_view, accuracy_view, hazards_view;

// NULL for an ordinary table.
const view *view_of(const table *grid);

// A sheet has a `heading`, a `legend`, and `lines` of texts, the first of which names the columns.
// The terminal shows it unless it `is_detail`. This returns the lines.
json_t *add_sheet(json_t *sheets, const char *heading, const char *legend, bool is_detail);
json_t *add_line(json_t *lines);
void add_text(json_t *line, const char *format, ...) __attribute__((format(printf, 2, 3)));

// The caller releases them.
json_t *sheets_of(const table *grid);
