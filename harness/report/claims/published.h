// Others' measurements, from results/published.
#pragma once

#include <jansson.h>

// Objects with `experiment`, `variant`, `device` (gpu, cpu or host), `n`, `ns` and `label`, in the
// order of their file. The caller releases them.
json_t *published_rows(const char *experiment);

// The build embeds the files. NULL if there is no such file.
const char *published_text(const char *path);
