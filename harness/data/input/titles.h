// Telling the lines above a table's data from its first rows.
#pragma once

#include "harness/data/input/request.h"
#include "harness/data/input/sample.h"

// Whether the row has the name of a column that the user asked for.
bool has_asked_name(const text_sample *sample, const sampled_row *row,
                    const input_request *request);

// Counts the titles, names and units that have words in them. Fails if one may be a row of data.
sf_status count_titles(const text_sample *sample, const column_kind *kinds,
                       const input_request *request, size_t *count);
