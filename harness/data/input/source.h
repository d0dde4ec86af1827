// The bytes of a file or a pipe, unpacked, through a buffer that a parser may look into.
#pragma once

#include "kernels/runtime/status.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <zip.h>
#include <zlib.h>

// The fuzzer makes it small, so that short inputs cross its end.
#ifndef SOURCE_BUFFER_BYTES
#define SOURCE_BUFFER_BYTES (1 << 20)
#endif

typedef struct {
    char *name;
    int descriptor;
    char copy_path[32]; // opens it again, after `source_spool`
    gzFile unpacker;    // passes on what is not gzip
    zip_t *archive;
    zip_file_t *member;
    GIConv decoder;
    GByteArray *undecoded;

    bool seekable;
    uint64_t size;    // if seekable
    uint64_t fetched; // the offset in the file of `end`
    bool drained;     // nothing follows what the buffer has
    char *failure;    // of a read, which looks like the end until `source_check`
    char *buffer;
    const char *cursor;
    char *end; // holds a NUL, which stops any scan, and words may be loaded from beyond it
} byte_source;

// Fills the buffer. `source_close` follows even if this fails.
sf_status source_open(const char *path, const char *name, bool may_be_gzip, byte_source *source);
void source_close(byte_source *source);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(byte_source, source_close)

// Goes on with a member of `archive`, from its start.
sf_status source_enter(byte_source *source, uint64_t member);

// From the cursor on, which is at a byte-order mark, the source gives UTF-8.
void source_decode_utf16(byte_source *source);

// Moves what is unread to the buffer's start, and fills the rest. False at the end.
bool source_refill(byte_source *source);

// Returns fewer than `bytes` only at the end.
size_t source_read(byte_source *source, void *into, size_t bytes);

// For a seekable source, whose cursor stays where it is.
sf_status source_read_at(const byte_source *source, uint64_t offset, void *into, size_t bytes);

// Makes a source seekable by copying the rest of it, or a little over `most` bytes, to a nameless
// file.
sf_status source_spool(byte_source *source, uint64_t most);

sf_status source_check(const byte_source *source);

static inline bool source_starts_with(const byte_source *source, const char *bytes) {
    return strncmp(source->cursor, bytes, strlen(bytes)) == 0;
}

static inline uint64_t source_offset(const byte_source *source) {
    return source->fetched - (uint64_t)(source->end - source->cursor);
}

static inline int source_peek(byte_source *source) {
    return source->cursor < source->end || source_refill(source) ? (unsigned char)*source->cursor
                                                                 : EOF;
}
