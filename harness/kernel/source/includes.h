// Puts a file's headers in their places, so that the text compiles wherever it is sent. A header
// that is not found is left out: most serve host code alone.
#pragma once

#include "kernels/runtime/status.h"

#include <glib.h>

// All of a kernel's files share one numbering of lines, which goes on from one to the next.
typedef struct {
    const char *path, *text; // interned
    unsigned first_line;
} source_part;

// As UTF-8 or Latin-1 with plain line ends, however it was saved. It is interned.
sf_status read_source(const char *path, const char **text);

// `parts` has the file, and gets its headers. `missing` gets the name of the first header in
// quotation marks that was not found, unless it is one of CUDA's. `folders` may be NULL.
sf_status expand_includes(GArray *parts, const char *const *folders, GString *whole,
                          const char **missing);
