// The header of NumPy's .npy format, versions 1 to 3.
#pragma once

#include "harness/data/input/batch.h"
#include "harness/data/input/dtype.h"
#include "harness/data/input/source.h"

typedef struct {
    dtype stored;
    bool fortran_order;
    unsigned axes; // leaves out those of length 1, which change no order
    uint64_t shape[MOST_AXES];
    uint64_t count;   // their bytes are below 2^63
    uint64_t columns; // of an array saved with two axes, or else 0
    array_shape saved;
} array_layout;

// Looks at the start of a source that has just been opened.
bool npy_has_magic(const byte_source *source);

// Leaves the source at the first element.
sf_status npy_read_header(byte_source *source, array_layout *layout);

// `dictionary` is Python's text for the keys descr, fortran_order and shape.
void npy_write_header(FILE *file, const char *dictionary);

// A failure stays in the file's error flag. With no elements, it writes only the header.
void npy_write_array(FILE *file, sf_type type, const void *elements, const array_shape *shape);

// Likewise, for one axis.
void npy_write(FILE *file, sf_type type, const void *elements, uint64_t count);
