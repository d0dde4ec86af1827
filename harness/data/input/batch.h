// What the reader of any format gives: facts about the file, and batches of its numbers.
#pragma once

#include "harness/base/numbers.h"

enum { MOST_AXES = 64 }; // as in NumPy

typedef struct {
    unsigned axes;
    uint64_t lengths[MOST_AXES];
} array_shape;

typedef struct {
    const char *name; // for messages
    sf_type type;
    // Text with no type given, and only integers so far: a later number may turn it into f64.
    bool undecided;
    bool knows_count; // before reading, as for .npy
    uint64_t count;
    const char *shape;  // of an array read flat, such as "2x3", with no axes of length 1; or NULL
    unsigned long line; // of the latest number of text, if the request tracks lines
    const array_shape *saved_shape; // of a .npy that is read whole; or NULL
    size_t width;                   // the columns that are read of a text table; or 0
    const char *total_name; // of one of those, if it says Total or the like and nobody chose it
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
