#include "harness/data/input/source.h"

#include "harness/base/support.h"
#include "harness/data/input/stops.h"
#include "kernels/runtime/team.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { UNDECODED_BYTES = 1 << 16, LARGEST_READ = 1 << 30, SHARE_BYTES = 128 << 10 };

static sf_status cannot_read(const byte_source *source, const char *why) {
    return sf_fail(SF_INVALID, "cannot read %s: %s", source->name, why);
}

sf_status source_check(const byte_source *source) {
    return source->failure ? cannot_read(source, source->failure) : SF_OK;
}

static size_t fail_to_fetch(byte_source *source, const char *context, const char *why) {
    if (!source->failure)
        source->failure = format_text("%s%s", context, why);
    return 0;
}

static size_t unpack_some(byte_source *source, void *into, size_t bytes) {
    int got = gzread(source->unpacker, into, (unsigned)bytes);
    int code;
    const char *why = gzerror(source->unpacker, &code);
    if (got > 0 || code == Z_OK)
        return (size_t)got;
    const char *after_name = strstr(why, ": ");
    return fail_to_fetch(source, code == Z_ERRNO ? "" : "the gzip data are truncated or damaged: ",
                         after_name ? after_name + 2 : why);
}

// These three return 0 only at the end, or after a failure.
static size_t read_some(byte_source *source, void *into, size_t bytes) {
    if (source->member) {
        zip_int64_t got = zip_fread(source->member, into, bytes);
        return got >= 0
                   ? (size_t)got
                   : fail_to_fetch(source,
                                   "the archive is damaged: ", zip_file_strerror(source->member));
    }
    if (source->unpacker)
        return unpack_some(source, into, bytes);
    ssize_t got = read(source->descriptor, into, bytes);
    return got >= 0 ? (size_t)got : fail_to_fetch(source, "", strerror(errno));
}

static size_t decode_some(byte_source *source, char *into, size_t bytes) {
    GByteArray *undecoded = source->undecoded;
    for (;;) {
        char *from = (char *)undecoded->data;
        size_t left = undecoded->len;
        size_t room = bytes;
        if (g_iconv(source->decoder, &from, &left, &into, &room) == (size_t)-1 && errno == EILSEQ)
            return fail_to_fetch(source, "", "it starts as UTF-16 text, but goes on otherwise");
        g_byte_array_remove_range(undecoded, 0, undecoded->len - left);
        if (room < bytes)
            return bytes - room;
        guint8 more[UNDECODED_BYTES];
        size_t got = read_some(source, more, sizeof more);
        if (got == 0)
            return left ? fail_to_fetch(source, "", "it ends inside a letter of UTF-16") : 0;
        g_byte_array_append(undecoded, more, got);
    }
}

static size_t fetch(byte_source *source, char *into, size_t bytes) {
    size_t spare = source->decoder ? 3 : 0; // too little for the longest letter
    size_t total = 0;
    while (total + spare < bytes && !source->drained) {
        size_t asked = MIN(bytes - total, LARGEST_READ);
        size_t got = source->decoder ? decode_some(source, into + total, asked)
                                     : read_some(source, into + total, asked);
        source->drained = got == 0;
        total += got;
    }
    source->fetched += total;
    return total;
}

bool source_refill(byte_source *source) {
    size_t unread = (size_t)(source->end - source->cursor);
    if (source->drained)
        return unread > 0;
    source->cursor = memmove(source->buffer, source->cursor, unread);
    source->end = source->buffer + unread;
    source->end += fetch(source, source->end, SOURCE_BUFFER_BYTES - unread);
    *source->end = '\0';
    return source->cursor < source->end;
}

static sf_status start_anew(byte_source *source) {
    source->cursor = source->end;
    source->fetched = 0;
    source->drained = false;
    source_refill(source);
    return source_check(source);
}

sf_status source_open(const char *path, const char *name, bool may_be_gzip, byte_source *source) {
    *source = (byte_source){.name = format_text("%s", name),
                            .buffer = allocate(SOURCE_BUFFER_BYTES + 1 + STOPS_OVERREAD, 1)};
    source->cursor = source->end = source->buffer;
    source->descriptor = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
    struct stat facts;
    if (source->descriptor < 0 || fstat(source->descriptor, &facts) != 0)
        return cannot_read(source, strerror(errno));
    // The files under /proc claim to be empty.
    source->seekable = S_ISREG(facts.st_mode) && facts.st_size > 0;
    if (source->seekable) {
        source->size = (uint64_t)facts.st_size;
        source->fetched = (uint64_t)lseek(source->descriptor, 0, SEEK_CUR);
    }
    // A plain file is read directly, which lets several threads do it.
    char start[2] = "";
    may_be_gzip &=
        !source->seekable || (pread(source->descriptor, start, 2, (off_t)source->fetched) == 2 &&
                              memcmp(start, "\x1f\x8b", 2) == 0);
    if (may_be_gzip && !(source->unpacker = gzdopen(source->descriptor, "rb")))
        return cannot_read(source, strerror(ENOMEM));
    if (may_be_gzip) {
        source->seekable = false;
        source->fetched = 0;
    }
    source_refill(source);
    return source_check(source);
}

sf_status source_enter(byte_source *source, uint64_t member) {
    source->member = zip_fopen_index(source->archive, member, 0);
    source->seekable = false;
    return source->member ? start_anew(source) : cannot_read(source, zip_strerror(source->archive));
}

void source_decode_utf16(byte_source *source) {
    source->decoder = g_iconv_open("UTF-8", "UTF-16");
    source->undecoded = g_byte_array_append(g_byte_array_new(), (const guint8 *)source->cursor,
                                            source->end - source->cursor);
    start_anew(source);
}

static void close_file(byte_source *source) {
    if (source->member)
        zip_fclose(source->member);
    if (source->archive)
        zip_discard(source->archive);
    if (source->unpacker)
        gzclose(source->unpacker);
    else if (source->descriptor >= 0)
        close(source->descriptor);
    source->member = NULL;
    source->archive = NULL;
    source->unpacker = NULL;
}

void source_close(byte_source *source) {
    if (!source->buffer)
        return;
    close_file(source);
    if (source->decoder) {
        g_iconv_close(source->decoder);
        g_byte_array_unref(source->undecoded);
    }
    free(source->name);
    free(source->failure);
    free(source->buffer);
}

typedef struct {
    const byte_source *source;
    char *into;
    _Atomic bool has_failed;
} shared_read;

static void read_share(void *context, uint64_t share) {
    shared_read *work = context;
    uint64_t offset = share * SHARE_BYTES;
    if (source_read_at(work->source, work->source->fetched + offset, work->into + offset,
                       SHARE_BYTES) != SF_OK)
        work->has_failed = true;
}

// One core cannot copy a cached file as fast as the others can reduce it. Returns how much was
// read. The rest is left to `fetch`, and so is saying what went wrong.
static size_t fetch_in_parallel(byte_source *source, char *into, size_t bytes) {
    if (!source->seekable || source->decoder || source->unpacker || source->fetched > source->size)
        return 0;
    uint64_t shares = MIN(bytes, source->size - source->fetched) / SHARE_BYTES;
    if (shares < 2)
        return 0;
    shared_read work = {source, .into = into};
    sf_team_run(read_share, &work, shares, bytes);
    if (work.has_failed)
        return 0;
    source->fetched += shares * SHARE_BYTES;
    lseek(source->descriptor, (off_t)source->fetched, SEEK_SET);
    return shares * SHARE_BYTES;
}

size_t source_read(byte_source *source, void *into, size_t bytes) {
    size_t taken = MIN(bytes, (size_t)(source->end - source->cursor));
    memcpy(into, source->cursor, taken);
    source->cursor += taken;
    taken += fetch_in_parallel(source, (char *)into + taken, bytes - taken);
    return taken + fetch(source, (char *)into + taken, bytes - taken);
}

sf_status source_read_at(const byte_source *source, uint64_t offset, void *into, size_t bytes) {
    ssize_t got = pread(source->descriptor, into, bytes, (off_t)offset);
    if (got != (ssize_t)bytes)
        return cannot_read(source, got < 0 ? strerror(errno) : "it has become shorter");
    return SF_OK;
}

static int open_nameless_file(void) {
    g_autofree char *path = format_text("%s/syncfold-XXXXXX", g_get_tmp_dir());
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor >= 0)
        unlink(path);
    return descriptor;
}

sf_status source_spool(byte_source *source, uint64_t most) {
    int copy = open_nameless_file();
    uint64_t copied = 0;
    ssize_t written = copy < 0 ? -1 : 0;
    while (written >= 0 && copied <= most && source_peek(source) != EOF) {
        written = write(copy, source->cursor, (size_t)(source->end - source->cursor));
        copied += MAX(written, 0);
        source->cursor += MAX(written, 0);
    }
    int cause = errno;
    close_file(source);
    source->descriptor = copy;
    if (written < 0)
        return sf_fail(SF_INVALID,
                       "cannot keep a copy of %s in %s: %s; TMPDIR names another folder",
                       source->name, g_get_tmp_dir(), strerror(cause));
    snprintf(source->copy_path, sizeof source->copy_path, "/proc/self/fd/%d", copy);
    lseek(copy, 0, SEEK_SET);
    source->seekable = true;
    source->size = copied;
    return start_anew(source);
}
