// The part of a variant's source that makes its point, in the target's own words.
#pragma once

#include "kernels/runtime/status.h"

#include <stdio.h>

// Two slides.
enum { BRIEF_MOST_LINES = 64, BRIEF_MOST_COLUMNS = 96 };

sf_status brief_print(FILE *out, const char *source);
