#include "harness/kernel/source/includes.h"

#include "harness/data/values.h"
#include "harness/kernel/source/tokens.h"
#include "kernels/runtime/sim/gaps.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_BYTES = 1 << 20, MOST_BYTES_IN_ALL = 8 << 20, MOST_INCLUSIONS = 1000 };

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

// NULL if it is not UTF-16.
static char *from_utf16(const char *bytes, size_t count) {
    if (g_str_has_prefix(bytes, "\xff\xfe") || g_str_has_prefix(bytes, "\xfe\xff"))
        return g_convert(bytes, (gssize)count, "UTF-8", "UTF-16", NULL, NULL, NULL);
    return NULL;
}

sf_status read_source(const char *path, const char **text) {
    struct stat facts;
    // Other processes read it again.
    if (strcmp(path, "-") == 0 || (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode)))
        return sf_fail(SF_INVALID, "a kernel must be in a regular file, which '%s' is not", path);
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return sf_fail(SF_INVALID, "cannot open %s: %s", path, strerror(errno));
    g_autofree char *bytes = g_malloc0(MOST_BYTES + 2);
    size_t count = fread(bytes, 1, MOST_BYTES + 1, stream);
    fclose(stream);
    if (count > MOST_BYTES)
        return sf_fail(SF_INVALID, "%s is above 1 MiB, the limit for a kernel file", path);
    g_autofree char *converted = from_utf16(bytes, count);
    if (!converted && strlen(bytes) != count)
        return sf_fail(SF_INVALID, "%s is binary; save the kernel as UTF-8 text", path);
    const char *start = converted ? converted : bytes;
    g_autoptr(GString) plain = g_string_new(
        start + (g_str_has_prefix(start, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0));
    size_t kept = 0;
    for (const char *letter = plain->str; *letter; letter++)
        if (!g_str_has_prefix(letter, "\r\n"))
            plain->str[kept++] = *letter == '\r' ? '\n' : *letter;
    *text = intern(g_string_truncate(plain, kept)->str);
    return SF_OK;
}

typedef struct {
    GArray *parts;
    const char *const *folders;
    GString *whole;
    const char **missing;
    GHashTable *closed; // real paths that are being expanded, or have `#pragma once`
    unsigned inclusions;
} expansion;

static const char *real_path(const char *path) {
    g_autofree char *real = realpath(path, NULL);
    return intern(real ? real : path);
}

static const char *file_in(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(*name == '/' ? "" : folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? intern(path) : NULL;
}

// NULL if there is none.
static const char *find_header(expansion *job, const char *includer, const token *name) {
    bool is_quoted = name->kind == TOKEN_STRING;
    const char *bare =
        intern_format("%.*s", (int)strcspn(name->start + 1, "\">\n"), name->start + 1);
    if ((!is_quoted && !token_is(name, "<")) || sf_sim_includes_built_in(name[-2].start))
        return NULL;
    g_autofree char *beside = g_path_get_dirname(includer);
    const char *path = is_quoted ? file_in(beside, bare) : NULL;
    for (const char *const *folder = job->folders; folder && *folder && !path; folder++)
        path = file_in(*folder, bare);
    if (!path && is_quoted && !*job->missing)
        *job->missing = bare;
    return path;
}

static unsigned line_after(const GArray *parts) {
    const source_part *last = &g_array_index(parts, source_part, parts->len - 1);
    unsigned line = last->first_line + 1;
    for (const char *letter = last->text; *letter; letter++)
        line += *letter == '\n';
    return line;
}

static sf_status expand(expansion *job, source_part part);

static sf_status include(expansion *job, const char *path) {
    if (!path || g_hash_table_contains(job->closed, real_path(path)))
        return SF_OK;
    if (++job->inclusions > MOST_INCLUSIONS || job->whole->len > MOST_BYTES_IN_ALL)
        return sf_fail(SF_INVALID, "the headers are above the limit of 8 MiB and %d inclusions",
                       MOST_INCLUSIONS);
    source_part part = {path, .first_line = line_after(job->parts)};
    SF_TRY(read_source(path, &part.text));
    g_array_append_val(job->parts, part);
    return expand(job, part);
}

// A `#line` inside a branch that is not taken does nothing, so each branch ends with another.
static sf_status expand(expansion *job, source_part part) {
    g_autoptr(GArray) tokens = tokens_of(part.text, true);
    const char *copied = part.text;
    bool is_once = false;
    g_hash_table_add(job->closed, (void *)real_path(part.path));
    g_string_append_printf(job->whole, "#line %u\n", part.first_line);
    for (const token *hash = first_token(tokens); hash->kind != TOKEN_END; hash++) {
        const token *last = hash;
        while (hash->starts_directive && last[1].is_in_directive && !last[1].starts_directive)
            last++;
        bool says_once = last == hash + 2 && token_is(hash + 1, "pragma") && token_is(last, "once");
        bool is_dropped = says_once || token_is_among(hash + 1, "include line");
        if (last == hash || !(is_dropped || token_is_among(hash + 1, "elif else endif")))
            continue;
        const char *end = last->start + last->length;
        g_string_append_len(job->whole, copied, (is_dropped ? hash->start : end) - copied);
        g_string_append_c(job->whole, '\n');
        if (token_is(hash + 1, "include") && last > hash + 1)
            SF_TRY(include(job, find_header(job, part.path, hash + 2)));
        g_string_append_printf(job->whole, "#line %u\n", part.first_line + last->line - 1);
        is_once |= says_once;
        copied = end;
    }
    g_string_append_printf(job->whole, "%s\n\n", copied);
    if (!is_once)
        g_hash_table_remove(job->closed, real_path(part.path));
    return SF_OK;
}

sf_status expand_includes(GArray *parts, const char *const *folders, GString *whole,
                          const char **missing) {
    g_autoptr(GHashTable) closed = g_hash_table_new(NULL, NULL);
    return expand(&(expansion){parts, folders, whole, missing, .closed = closed},
                  g_array_index(parts, source_part, 0));
}
