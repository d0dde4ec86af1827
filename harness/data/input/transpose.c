#include "harness/data/input/transpose.h"

#include "harness/base/support.h"

#include <stdlib.h>
#include <string.h>

// Reading through a gap below a page costs less than another system call.
enum { BLOCK_BYTES = 1 << 16, SMALL_GAP_BYTES = 4096 };

// A tile is some rows along the split axis. A row has all of the later axes.
struct transposer {
    const byte_source *source;
    array_layout layout;
    uint64_t data_offset;
    unsigned split;
    uint64_t row_count;               // elements in a row
    uint64_t most_rows;               // in a tile
    uint64_t file_strides[MOST_AXES]; // in elements
    uint64_t tile_strides[MOST_AXES];
    char *tile;
    uint64_t tile_end; // these two are indices in C order
    uint64_t tile_begin;
    uint64_t delivered;
    uint64_t block_begin; // these two are indices in the file
    uint64_t block_count;
    char block[BLOCK_BYTES];
};

transposer *transposer_open(const byte_source *source, const array_layout *layout,
                            size_t tile_bytes) {
    transposer *array = allocate(1, sizeof *array);
    array->source = source;
    array->layout = *layout;
    array->data_offset = source_offset(source);
    uint64_t earlier = 1;
    for (unsigned axis = 0; axis < layout->axes; axis++) {
        array->file_strides[axis] = earlier;
        earlier *= layout->shape[axis];
        array->tile_strides[axis] = layout->count / earlier;
    }
    uint64_t room = tile_bytes / layout->stored.bytes;
    while (array->tile_strides[array->split] > room)
        array->split++;
    array->row_count = array->tile_strides[array->split];
    array->most_rows = MIN(room / array->row_count, layout->shape[array->split]);
    array->tile = allocate(array->most_rows * array->row_count, layout->stored.bytes);
    return array;
}

void transposer_close(transposer *array) {
    if (array)
        free(array->tile);
    free(array);
}

// Sizes that the compiler knows make each of these one move.
static inline void copy_element(char *into, const char *from, unsigned bytes) {
    if (bytes == 8)
        memcpy(into, from, 8);
    else if (bytes == 4)
        memcpy(into, from, 4);
    else if (bytes == 2)
        memcpy(into, from, 2);
    else
        *into = *from;
}

static sf_status load_block(transposer *array, uint64_t begin, uint64_t wanted) {
    unsigned bytes = array->layout.stored.bytes;
    array->block_begin = begin;
    array->block_count = MIN(MIN(wanted, BLOCK_BYTES / bytes), array->layout.count - begin);
    return source_read_at(array->source, array->data_offset + begin * bytes, array->block,
                          array->block_count * bytes);
}

// Copies the element at `column` of every row. The first is element `from` of the file.
static inline sf_status gather_column(transposer *array, uint64_t from, uint64_t column,
                                      uint64_t rows) {
    unsigned bytes = array->layout.stored.bytes;
    uint64_t stride = array->file_strides[array->split];
    uint64_t gap = (array->layout.shape[array->split] - rows) * stride * bytes;
    uint64_t row_bytes = array->row_count * bytes;
    char *into = array->tile + column * bytes;
    for (; rows > 0; rows--, from += stride, into += row_bytes) {
        if (from < array->block_begin || from - array->block_begin >= array->block_count)
            SF_TRY(load_block(array, from,
                              gap < SMALL_GAP_BYTES ? UINT64_MAX : (rows - 1) * stride + 1));
        copy_element(into, array->block + (from - array->block_begin) * bytes, bytes);
    }
    return SF_OK;
}

static sf_status gather_tile(transposer *array) {
    const uint64_t *shape = array->layout.shape;
    unsigned split = array->split;
    uint64_t from = 0;
    for (unsigned axis = 0; axis <= split; axis++)
        from +=
            array->delivered / array->tile_strides[axis] % shape[axis] * array->file_strides[axis];
    uint64_t rows =
        MIN(array->most_rows, shape[split] - array->delivered / array->row_count % shape[split]);
    array->tile_begin = array->delivered;
    array->tile_end = array->delivered + rows * array->row_count;

    // The columns are taken in the file's order, where the first axis turns fastest.
    uint64_t place[MOST_AXES] = {0};
    uint64_t column = 0;
    for (uint64_t taken = 0; taken < array->row_count; taken++) {
        SF_TRY(gather_column(array, from, column, rows));
        from += array->file_strides[split] * shape[split];
        for (unsigned axis = split + 1; axis < array->layout.axes; axis++) {
            column += array->tile_strides[axis];
            if (++place[axis] < shape[axis])
                break;
            column -= shape[axis] * array->tile_strides[axis];
            place[axis] = 0;
        }
    }
    return SF_OK;
}

sf_status transposer_read(transposer *array, void *into, size_t count) {
    unsigned bytes = array->layout.stored.bytes;
    for (size_t done = 0; done < count;) {
        if (array->delivered == array->tile_end)
            SF_TRY(gather_tile(array));
        uint64_t part = MIN(count - done, array->tile_end - array->delivered);
        memcpy((char *)into + done * bytes,
               array->tile + (array->delivered - array->tile_begin) * bytes, part * bytes);
        array->delivered += part;
        done += part;
    }
    return SF_OK;
}
