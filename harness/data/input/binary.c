#include "harness/data/input/binary.h"

#include "harness/base/support.h"
#include "harness/data/input/columns.h"
#include "harness/data/input/transpose.h"

#include <inttypes.h>
#include <stdlib.h>

// Each tile may cost a pass over the file. The fuzzer makes it small, to have many.
#ifndef TILE_BYTES
#define TILE_BYTES (128 << 20)
#endif

enum { STAGED_BYTES = 1 << 16 };

struct binary_reader {
    byte_source *source;
    const input_request *request;
    input_facts *facts;
    bool has_header;
    array_layout layout; // with no header, only `stored` and `count` count
    uint64_t data_offset;
    uint64_t passed; // elements of the file
    uint64_t delivered;
    uint64_t stride; // between the elements of the chosen column
    uint64_t column;
    GString *shape;
    transposer *reordered;
    char staged[STAGED_BYTES]; // on their way to another type
};

static uint64_t promised_bytes(const binary_reader *binary) {
    return binary->layout.count * binary->layout.stored.bytes;
}

static sf_status check_length(const binary_reader *binary, uint64_t bytes) {
    const char *name = binary->facts->name;
    dtype stored = binary->layout.stored;
    if (!binary->has_header && bytes % stored.bytes)
        return sf_fail(SF_INVALID,
                       "%s has %" PRIu64 " bytes, which is no multiple of the %u bytes of an %s: "
                       "%" PRIu64 " left over",
                       name, bytes, stored.bytes, sf_type_name(dtype_widened(stored)),
                       bytes % stored.bytes);
    if (binary->has_header && bytes < promised_bytes(binary))
        return sf_fail(SF_INVALID,
                       "%s is truncated, or its header is wrong: %" PRIu64 " elements need %" PRIu64
                       " bytes of data, and it has %" PRIu64,
                       name, binary->layout.count, promised_bytes(binary), bytes);
    if (binary->has_header && bytes > promised_bytes(binary))
        return sf_fail(SF_INVALID,
                       "%s goes on after the %" PRIu64 " bytes of data that its header promises: "
                       "it holds several arrays, or the header is wrong",
                       name, promised_bytes(binary));
    return SF_OK;
}

static uint64_t bytes_in_file(const binary_reader *binary) {
    uint64_t size = binary->source->size;
    return size > binary->data_offset ? size - binary->data_offset : 0;
}

static sf_status reach_data(binary_reader *binary) {
    binary->data_offset = source_offset(binary->source);
    return binary->source->seekable ? check_length(binary, bytes_in_file(binary)) : SF_OK;
}

static sf_status pick_column(binary_reader *binary) {
    const input_request *request = binary->request;
    const array_layout *layout = &binary->layout;
    bool is_table = request->is_per_node && layout->columns > 1 && layout->axes == 2;
    if (asks_for_all(request) || (!request->column && !is_table))
        return SF_OK;
    if (layout->axes > 1 && !layout->columns)
        return sf_fail(SF_INVALID, "%s has more than two axes, so it has no columns to choose from",
                       binary->facts->name);
    column_list columns = {binary->facts->name, "column", .count = MAX(layout->columns, 1)};
    size_t chosen;
    SF_TRY(choose_column(&columns, request, &chosen));
    binary->stride = columns.count;
    binary->column = chosen;
    binary->facts->count /= columns.count;
    return SF_OK;
}

sf_status binary_open(byte_source *source, const input_request *request, input_facts *facts,
                      binary_reader **reader) {
    binary_reader *binary = *reader = allocate(1, sizeof *binary);
    binary->source = source;
    binary->request = request;
    binary->facts = facts;
    binary->has_header = npy_has_magic(source);
    binary->data_offset = source_offset(source);
    binary->stride = 1;
    binary->shape = g_string_new("");
    array_layout *layout = &binary->layout;
    if (binary->has_header) {
        SF_TRY(npy_read_header(source, layout));
    } else {
        layout->stored = dtype_of(*request->type);
        layout->count = bytes_in_file(binary) / layout->stored.bytes;
    }
    SF_TRY(reach_data(binary));
    facts->type = dtype_widened(layout->stored);
    facts->knows_count = binary->has_header || source->seekable;
    facts->count = layout->count;
    SF_TRY(pick_column(binary));
    for (unsigned axis = 0; axis < layout->axes; axis++)
        g_string_append_printf(binary->shape, "%s%" PRIu64, axis ? "x" : "", layout->shape[axis]);
    facts->shape = request->column || !layout->axes ? NULL : binary->shape->str;
    facts->saved_shape = binary->has_header && binary->stride == 1 ? &layout->saved : NULL;
    layout->stored.wraps_largest = request->has_root_marks && layout->stored.kind == 'u' &&
                                   facts->count <= UINT64_MAX >> (64 - 8 * layout->stored.bytes);
    return SF_OK;
}

void binary_close(binary_reader *binary) {
    if (!binary)
        return;
    transposer_close(binary->reordered);
    g_string_free(binary->shape, true);
    free(binary);
}

// Left to the first batch, so that an array past a limit is refused before it is copied.
static sf_status prepare_order(binary_reader *binary) {
    const array_layout *layout = &binary->layout;
    if (binary->reordered || !layout->fortran_order || layout->axes < 2 || layout->count == 0)
        return SF_OK;
    if (!binary->source->seekable) {
        SF_TRY(source_spool(binary->source, promised_bytes(binary)));
        SF_TRY(reach_data(binary));
    }
    binary->reordered = transposer_open(binary->source, layout, TILE_BYTES);
    return SF_OK;
}

// Lowers `count` at the end of the data.
static sf_status read_stored(binary_reader *binary, void *into, size_t *count) {
    byte_source *source = binary->source;
    size_t asked = *count;
    if (binary->facts->knows_count)
        *count = MIN(asked, binary->layout.count - binary->passed);
    if (binary->reordered)
        return transposer_read(binary->reordered, into, *count);
    size_t bytes = binary->layout.stored.bytes;
    *count = source_read(source, into, *count * bytes) / bytes;
    if (*count == asked)
        return SF_OK;
    bool goes_on = binary->has_header && source_peek(source) != EOF;
    SF_TRY(source_check(source));
    return check_length(binary, source_offset(source) - binary->data_offset + goes_on);
}

// Moves the chosen column's elements to the front, and returns how many there are.
static size_t keep_column(binary_reader *binary, size_t count) {
    size_t bytes = binary->layout.stored.bytes;
    uint64_t stride = binary->stride;
    size_t kept = 0;
    for (uint64_t i = (binary->column + stride - binary->passed % stride) % stride; i < count;
         i += stride)
        memmove(binary->staged + kept++ * bytes, binary->staged + i * bytes, bytes);
    return kept;
}

static void mark_missing(binary_reader *binary, size_t count, bool *missing) {
    dtype stored = binary->layout.stored;
    for (size_t i = 0; i < count; i++)
        if ((missing[i] = dtype_is_nan(stored, binary->staged + i * stored.bytes)))
            memset(binary->staged + i * stored.bytes, 0, stored.bytes);
}

static sf_status convert_staged(binary_reader *binary, size_t count, void *into) {
    dtype stored = binary->layout.stored;
    size_t converted = dtype_convert(stored, binary->staged, count, binary->facts->type, into);
    if (converted == count)
        return SF_OK;
    return sf_fail(SF_INVALID, "%s, element %" PRIu64 ": %s does not fit in %s unchanged",
                   binary->facts->name, binary->delivered + converted,
                   dtype_value_text(stored, binary->staged + converted * stored.bytes).text,
                   sf_type_name(binary->facts->type));
}

sf_status binary_next(binary_reader *binary, number_batch *batch) {
    SF_TRY(prepare_order(binary));
    sf_type type = binary->facts->type;
    bool skips_missing = binary->request->skips_missing;
    bool direct = dtype_is(binary->layout.stored, type) && binary->stride == 1 && !skips_missing;
    size_t most_staged = STAGED_BYTES / binary->layout.stored.bytes;
    for (bool ended = false; !ended && batch->count < batch->capacity;) {
        void *into = (char *)batch->elements + batch->count * sf_type_bytes(type);
        size_t room = batch->capacity - batch->count;
        size_t asked = direct ? room : MIN(most_staged, room * MIN(binary->stride, most_staged));
        size_t read = asked;
        SF_TRY(read_stored(binary, direct ? into : binary->staged, &read));
        size_t count = binary->stride > 1 ? keep_column(binary, read) : read;
        if (skips_missing)
            mark_missing(binary, count, batch->missing + batch->count);
        if (!direct)
            SF_TRY(convert_staged(binary, count, into));
        binary->passed += read;
        binary->delivered += count;
        batch->count += count;
        ended = read < asked;
    }
    return SF_OK;
}
