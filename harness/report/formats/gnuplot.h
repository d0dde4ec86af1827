// Drawing with gnuplot.
#pragma once

#include "harness/experiments/tables/figure.h"
#include "kernels/runtime/status.h"

enum { FIGURE_FORMATS = 2 };
extern const char *const figure_formats[FIGURE_FORMATS];

// Draws the figures from `first` on, in one process, as starting gnuplot takes longer than drawing.
// Appends a GBytes for each figure and format to `files`. It may stop early, but unless it fails it
// draws one figure at least. SF_UNSUPPORTED if gnuplot is not installed, and SF_INVALID if it
// cannot draw the first.
sf_status draw_figures(const GPtrArray *figures, size_t first, GPtrArray *files);
