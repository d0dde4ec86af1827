#include "harness/data/source.h"

#include "harness/base/support.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static sf_status cannot_read(const byte_source *source, const char *why) {
    return sf_fail(SF_INVALID, "cannot read %s: %s", source->name, why);
}

sf_status source_check(const byte_source *source) {
    return source->error ? cannot_read(source, strerror(source->error)) : SF_OK;
}

static size_t fetch(byte_source *source, void *into, size_t bytes) {
    if (source->error || feof(source->file))
        return 0;
    size_t got = fread(into, 1, bytes, source->file);
    if (ferror(source->file))
        source->error = errno;
    source->fetched += got;
    return got;
}

bool source_refill(byte_source *source) {
    source->cursor = source->buffer;
    source->end = source->buffer + fetch(source, source->buffer, SOURCE_BUFFER_BYTES);
    *source->end = '\0';
    return source->cursor < source->end;
}

sf_status source_open(const char *path, byte_source *source) {
    bool piped = strcmp(path, "-") == 0;
    *source = (byte_source){.name = format_text("%s", piped ? "standard input" : path)};
    source->file = piped ? stdin : fopen(path, "rb");
    struct stat facts;
    if (!source->file || fstat(fileno(source->file), &facts) != 0)
        return cannot_read(source, strerror(errno));
    // The files under /proc claim to be empty.
    source->seekable = S_ISREG(facts.st_mode) && facts.st_size > 0;
    if (source->seekable) {
        source->size = (uint64_t)facts.st_size;
        source->fetched = (uint64_t)ftello(source->file);
    }
    source_refill(source);
    return source_check(source);
}

static void close_file(const byte_source *source) {
    if (source->file && source->file != stdin)
        fclose(source->file);
}

void source_close(byte_source *source) {
    close_file(source);
    free(source->name);
}

size_t source_read(byte_source *source, void *into, size_t bytes) {
    size_t buffered = (size_t)(source->end - source->cursor);
    size_t taken = bytes < buffered ? bytes : buffered;
    memcpy(into, source->cursor, taken);
    source->cursor += taken;
    return taken + fetch(source, (char *)into + taken, bytes - taken);
}

sf_status source_read_at(const byte_source *source, uint64_t offset, void *into, size_t bytes) {
    ssize_t got = pread(fileno(source->file), into, bytes, (off_t)offset);
    if (got != (ssize_t)bytes)
        return cannot_read(source, got < 0 ? strerror(errno) : "it has become shorter");
    return SF_OK;
}

static FILE *open_nameless_file(const char *folder) {
    char *path = format_text("%s/syncfold-XXXXXX", folder);
    int descriptor = mkstemp(path);
    if (descriptor >= 0)
        unlink(path);
    free(path);
    return descriptor < 0 ? NULL : fdopen(descriptor, "w+b");
}

sf_status source_spool(byte_source *source, uint64_t most) {
    const char *folder = getenv("TMPDIR");
    if (!folder || !*folder)
        folder = P_tmpdir;
    FILE *copy = open_nameless_file(folder);
    uint64_t copied = 0;
    while (copy && !ferror(copy) && copied <= most && source_peek(source) != EOF) {
        copied += fwrite(source->cursor, 1, (size_t)(source->end - source->cursor), copy);
        source->cursor = source->end;
    }
    bool failed = !copy || ferror(copy) || fflush(copy) != 0;
    int cause = errno;
    close_file(source);
    source->file = copy;
    if (failed)
        return sf_fail(SF_INVALID,
                       "cannot keep a copy of %s in %s: %s; TMPDIR names another folder",
                       source->name, folder, strerror(cause));
    rewind(copy);
    source->seekable = true;
    source->size = copied;
    source->fetched = 0;
    return source_check(source);
}
