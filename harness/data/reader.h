// Numbers from a text, NumPy or raw file, a batch at a time, in memory that does not grow with it.
#pragma once

#include "harness/base/numbers.h"
#include "harness/data/request.h"

typedef struct number_reader number_reader;

typedef struct {
    const char *name; // for messages
    sf_type type;
    // Text with no type given, and only integers so far: a later number may turn it into f64.
    bool undecided;
    bool knows_count; // before reading, as for .npy
    uint64_t count;
    const char *shape;  // of an array read flat, such as "2x3", with no axes of length 1; or NULL
    unsigned long line; // of the latest number of text, if the request tracks lines
} input_facts;

// While the type is undecided, `elements` holds i64 and `as_f64` what a reading as f64 gives. A
// caller keeps a total of each, and the last batch's type says which one counts.
typedef struct {
    size_t capacity; // at least 1
    void *elements;  // the caller's, with room for `capacity` of the reader's type
    double *as_f64;  // the caller's; may be NULL unless the reader is undecided when opened
    bool *missing;   // the caller's, if the request skips missing values; their elements are 0
    size_t count;    // below `capacity` only in the last batch, which may be empty
    sf_type type;
    bool undecided; // so `as_f64` is filled
} number_batch;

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

typedef struct {
    sf_type type;
    uint64_t count;
    void *elements; // has room for one or more after a success; the caller frees it either way
} number_list;

// A whole file in memory, from a reader that is still at its start or from a path. Among
// integers, `for_missing` stands for a missing value that the request skips.
sf_status collect_numbers(number_reader *reader, uint64_t most, int64_t for_missing,
                          number_list *numbers);
sf_status read_numbers(const char *path, const sf_type *type, uint64_t most, number_list *numbers);
