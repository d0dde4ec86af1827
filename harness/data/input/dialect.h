// The separator and the decimal mark of a text, as its first rows show them.
#pragma once

#include "harness/data/input/request.h"
#include "harness/data/input/sample.h"

// Samples the text at the separator that suits it best. `sample_release` follows even if it fails.
sf_status sample_best_split(const splitter *start, const input_request *request,
                            text_sample *sample);

// From the rows from `first` on, and from that column if it tells. 0 if nothing does.
char find_decimal_mark(const text_sample *sample, size_t first, size_t column);

// For a sample with values, whose commas may separate columns or mark decimals.
sf_status fail_on_commas(const text_sample *sample);
