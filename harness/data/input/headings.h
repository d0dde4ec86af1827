// Where the data of a table start, which columns hold them, and what these are called.
#pragma once

#include "harness/data/input/request.h"
#include "harness/data/input/sample.h"

typedef struct {
    size_t count;    // of the sample's rows above the data: titles, names and units
    bool has_header; // one of them names the columns
    size_t width;
    column_kind *kinds;
    char **names; // each may be empty
} table_headings;

// The sample has a width. `comment` is the last one above it, where numpy.savetxt puts the names.
// `headings_release` follows even if this fails.
sf_status headings_find(const text_sample *sample, char *comment, const input_request *request,
                        table_headings *headings);
void headings_release(table_headings *headings);

// Neither empty, nor what pandas calls a column that has no name.
bool is_given_name(const char *name);
