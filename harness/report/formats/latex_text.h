// Text and tables in LaTeX.
#pragma once

#include "harness/experiments/tables/document.h"

#include <stdio.h>

// `text` stays text, whatever it holds.
void write_latex_text(FILE *out, const char *before, const char *text, const char *after);

// As booktabs tabulars that fit 16 cm in a small font. A wide sheet is cut into several, each with
// the first column, and so is a long one.
void write_latex_tabulars(FILE *out, const document_sheet *sheet);
