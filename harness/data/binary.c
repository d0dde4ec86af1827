#include "harness/data/binary.h"

#include "harness/base/support.h"
#include "harness/data/transpose.h"

#include <inttypes.h>
#include <stdlib.h>

// Each tile may cost a pass over the file. The fuzzer makes it small, to have many.
#ifndef TILE_BYTES
#define TILE_BYTES (128 << 20)
#endif

enum { STAGED_BYTES = 1 << 16 };

struct binary_reader {
    byte_source *source;
    input_facts *facts;
    bool has_header;
    array_layout layout; // with no header, only `stored` counts
    uint64_t data_offset;
    uint64_t delivered;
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

static binary_reader *create(byte_source *source, input_facts *facts) {
    binary_reader *binary = allocate(1, sizeof *binary);
    binary->source = source;
    binary->facts = facts;
    return binary;
}

static sf_status reach_data(binary_reader *binary) {
    binary->data_offset = source_offset(binary->source);
    return binary->source->seekable ? check_length(binary, bytes_in_file(binary)) : SF_OK;
}

sf_status binary_open_npy(byte_source *source, input_facts *facts, binary_reader **reader) {
    binary_reader *binary = *reader = create(source, facts);
    binary->has_header = true;
    SF_TRY(npy_read_header(source, &binary->layout));
    facts->type = dtype_widened(binary->layout.stored);
    facts->knows_count = true;
    facts->count = binary->layout.count;
    return reach_data(binary);
}

sf_status binary_open_raw(byte_source *source, sf_type type, input_facts *facts,
                          binary_reader **reader) {
    binary_reader *binary = *reader = create(source, facts);
    binary->layout.stored = dtype_of(type);
    SF_TRY(reach_data(binary));
    facts->type = type;
    facts->knows_count = source->seekable;
    facts->count = bytes_in_file(binary) / sf_type_bytes(type);
    return SF_OK;
}

void binary_close(binary_reader *binary) {
    if (binary)
        transposer_close(binary->reordered);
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
    const input_facts *facts = binary->facts;
    byte_source *source = binary->source;
    size_t asked = *count;
    if (facts->knows_count && facts->count - binary->delivered < asked)
        *count = facts->count - binary->delivered;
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
    bool direct = dtype_is(binary->layout.stored, type);
    size_t most_staged = STAGED_BYTES / binary->layout.stored.bytes;
    for (bool ended = false; !ended && batch->count < batch->capacity;) {
        void *into = (char *)batch->elements + batch->count * sf_type_bytes(type);
        size_t room = batch->capacity - batch->count;
        size_t asked = direct || room < most_staged ? room : most_staged;
        size_t count = asked;
        SF_TRY(read_stored(binary, direct ? into : binary->staged, &count));
        if (!direct)
            SF_TRY(convert_staged(binary, count, into));
        binary->delivered += count;
        batch->count += count;
        ended = count < asked;
    }
    return SF_OK;
}
