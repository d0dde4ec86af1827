// gnuplot's commands for each kind of figure.
#pragma once

#include "harness/experiments/tables/figure.h"

#include <stdio.h>

typedef struct {
    size_t width, height; // in pixels
} figure_size;

figure_size pixels_of(const document_figure *figure);
// All that follows the terminal and the title.
void write_plot(FILE *script, const document_figure *figure);
