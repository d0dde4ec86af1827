// Numbers from a text, NumPy or raw file, a batch at a time, in memory that does not grow with it.
#pragma once

#include "harness/data/input/batch.h"
#include "harness/data/input/request.h"

typedef struct number_reader number_reader;

// With no type in the request, text is i64 if every number is an integer, else
// f64, and a .npy gets the narrowest type that holds its dtype. `reader_close` follows even if this
// fails, and is all that may follow any failure.
sf_status reader_open(const input_request *request, number_reader **reader);

// Before the first batch, asks for another type. A raw file still holds the one it was opened with.
void reader_convert(number_reader *reader, sf_type type);

// Some faults show only at the end, so no result stands before the last batch has come.
sf_status reader_next(number_reader *reader, number_batch *batch);

// Kept up to date until the reader is closed.
const input_facts *reader_facts(const number_reader *reader);

bool reader_skips_missing(const number_reader *reader);

// For a message: reads the file again, as far as that number. Gives "line 7" or "row 5".
short_text place_of_number(const input_request *request, uint64_t index);

void reader_close(number_reader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(number_reader, reader_close)
