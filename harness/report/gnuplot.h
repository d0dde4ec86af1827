// Drawing with gnuplot.
#pragma once

#include "harness/report/table.h"

#include <stdio.h>

// Quoted, so that it stays text.
void write_string(FILE *script, const char *text);
void write_tic_label(FILE *script, const char *text);

// An SVG of this size, titled with the table, `subject` (which may be "") and the device.
void begin_figure(FILE *script, const table *grid, const char *subject, size_t width,
                  size_t height);

enum { SERIES_COLOURS = 10 };
const char *series_colour(size_t series);
int series_point(size_t series);

// Horizontal bars on a logarithmic axis. Each is a [label, value, text, whether it stands out].
void draw_bars(FILE *script, const json_t *bars, const char *axis);

// SF_UNSUPPORTED if gnuplot is not installed.
sf_status run_gnuplot(const char *script, FILE *out);
