// Filling in the slides and pages of traces and reports.
#pragma once

#include <stdio.h>

// Any bytes become well-formed text of XML and HTML.
void write_escaped(FILE *out, const char *text);

// Writes a file of harness/base/pages/. There `{{name}}` stands for another such file, or else for
// what `fill` writes.
typedef void markup_filler(FILE *out, const char *name, const void *context);
void write_markup(FILE *out, const char *file, markup_filler *fill, const void *context);

// The build embeds those files. NULL for any other path.
const char *markup_text(const char *path);
