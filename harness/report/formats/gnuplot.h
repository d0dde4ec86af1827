// Drawing with gnuplot.
#pragma once

#include "harness/base/child.h"
#include "harness/report/table.h"

#include <stdio.h>

// Quoted, so that it stays text.
void write_string(FILE *script, const char *text);
// These also shorten it.
void write_label(FILE *script, const char *text);
void write_tic_label(FILE *script, const char *text);

typedef struct {
    FILE *script; // takes gnuplot's commands
    char *text;
    size_t bytes;
    json_t *figure;
} figure_draft;

// Adds a figure of this size in pixels to the part. It is named and titled after the table and
// `subject`, which may be "".
void begin_figure(figure_draft *draft, json_t *part, const table *grid, const char *subject,
                  size_t width, size_t height);
void end_figure(figure_draft *draft);

// A figure of horizontal bars on a logarithmic axis, unless there are none. Each is a [label,
// value, text, whether it stands out]. Takes them over.
void draw_bars(json_t *part, const table *grid, const char *subject, json_t *bars,
               const char *axis);

// As "svg" or "pdf", in the result's `out`; release it even if this fails. SF_UNSUPPORTED if
// gnuplot is not installed, and SF_INVALID if it cannot draw this figure.
sf_status draw_figure(const json_t *figure, const char *format, child_result *drawn);
