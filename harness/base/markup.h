// Filling in the slides, pages and tables of traces, reports and grades.
#pragma once

#include <stdio.h>

// Any bytes become well-formed text of XML and HTML.
void write_escaped(FILE *out, const char *text);

// One cell of a CSV file, which a spreadsheet takes for text, and what ends it. NULL is empty.
void write_csv_text(FILE *out, const char *text, char separator);

// Writes a file of harness/base/pages/. There `{{name}}` stands for another such file, or else for
// what `fill` writes.
typedef void markup_filler(FILE *out, const char *name, const void *context);
void write_markup(FILE *out, const char *file, markup_filler *fill, const void *context);

// The build embeds those files. NULL for any other path.
const char *markup_text(const char *path);
