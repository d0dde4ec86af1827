// An array in Fortran order, delivered in C order: a tile of consecutive elements at a time is
// gathered from all over the file.
#pragma once

#include "harness/data/input/npy.h"

typedef struct transposer transposer;

// The array has two axes or more, none empty, and starts at the seekable source's cursor.
transposer *transposer_open(const byte_source *source, const array_layout *layout,
                            size_t tile_bytes);

// Asks for no more than are left.
sf_status transposer_read(transposer *array, void *into, size_t count);

void transposer_close(transposer *array);
