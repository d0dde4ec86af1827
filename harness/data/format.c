#include "harness/data/format.h"

#include <glib.h>
#include <string.h>

static file_format format_named(const char *name) {
    static const struct {
        const char *name;
        file_format format;
    } formats[] = {{"text", FORMAT_TEXT}, {"txt", FORMAT_TEXT}, {"csv", FORMAT_TEXT},
                   {"tsv", FORMAT_TEXT},  {"npy", FORMAT_NPY},  {"npz", FORMAT_NPZ},
                   {"raw", FORMAT_RAW},   {"bin", FORMAT_RAW}};
    for (size_t i = 0; i < SF_COUNT(formats); i++)
        if (g_ascii_strcasecmp(name, formats[i].name) == 0)
            return formats[i].format;
    return FORMAT_UNKNOWN;
}

file_format format_by_name(const char *path) {
    const char *ending = strrchr(path, '.');
    return ending ? format_named(ending + 1) : FORMAT_UNKNOWN;
}

bool has_gzip_ending(const char *path) {
    const char *ending = strrchr(path, '.');
    return ending && g_ascii_strcasecmp(ending, ".gz") == 0;
}

file_format format_once_unpacked(const char *path) {
    char *inner = g_strndup(path, strlen(path) - (has_gzip_ending(path) ? strlen(".gz") : 0));
    file_format format = format_by_name(inner);
    g_free(inner);
    return format;
}

sf_status format_find(const char *name, file_format *format) {
    *format = format_named(name);
    if (*format == FORMAT_UNKNOWN)
        return sf_fail(SF_INVALID, "--format takes text, csv, tsv, npy, npz or raw, not '%s'",
                       name);
    return SF_OK;
}
