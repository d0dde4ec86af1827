// Others' measurements, from results/published.
#pragma once

#include <glib.h>

// Rows of one sample, in the order of their file; they last as long as the process. A key has only
// the experiment, the variant, the device (gpu, cpu or host) and the size. `ran.method` is what the
// source calls the variant.
const GPtrArray *published_rows(const char *experiment);

// The build embeds the files. NULL if there is no such file.
const char *published_text(const char *path);
