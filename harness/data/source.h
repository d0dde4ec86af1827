// The bytes of a file or a pipe, through a buffer that a parser may look into.
#pragma once

#include "kernels/runtime/status.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// The fuzzer makes it small, so that short inputs cross its end.
#ifndef SOURCE_BUFFER_BYTES
#define SOURCE_BUFFER_BYTES (1 << 16)
#endif

typedef struct {
    FILE *file;
    char *name;
    bool seekable;
    uint64_t size;    // if seekable
    uint64_t fetched; // the offset in the file of `end`
    int error;        // of a failed read, which looks like the end until `source_check`
    const char *cursor;
    char *end; // holds a NUL, which stops any scan
    char buffer[SOURCE_BUFFER_BYTES + 1];
} byte_source;

// Fills the buffer. `source_close` follows even if this fails.
sf_status source_open(const char *path, byte_source *source);
void source_close(byte_source *source);

// For when the buffer is used up. False at the end.
bool source_refill(byte_source *source);

// Returns fewer than `bytes` only at the end.
size_t source_read(byte_source *source, void *into, size_t bytes);

// For a seekable source, whose cursor stays where it is.
sf_status source_read_at(const byte_source *source, uint64_t offset, void *into, size_t bytes);

// Makes a pipe seekable by copying the rest of it, or a little over `most` bytes, to a nameless
// file.
sf_status source_spool(byte_source *source, uint64_t most);

sf_status source_check(const byte_source *source);

static inline uint64_t source_offset(const byte_source *source) {
    return source->fetched - (uint64_t)(source->end - source->cursor);
}

static inline int source_peek(byte_source *source) {
    return source->cursor < source->end || source_refill(source) ? (unsigned char)*source->cursor
                                                                 : EOF;
}
