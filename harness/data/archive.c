#include "harness/data/archive.h"

#include "harness/data/columns.h"

#include <unistd.h>

bool archive_has_magic(const byte_source *source) {
    return source_starts_with(source, "PK\3\4") || source_starts_with(source, "PK\5\6");
}

static sf_status open_archive(byte_source *source) {
    if (!source->seekable)
        SF_TRY(source_spool(source, UINT64_MAX));
    int descriptor = dup(source->descriptor);
    source->archive = zip_fdopen(descriptor, 0, NULL);
    if (!source->archive) {
        close(descriptor);
        return sf_fail(SF_INVALID, "%s starts as a zip archive, but is truncated or damaged",
                       source->name);
    }
    if (zip_name_locate(source->archive, "[Content_Types].xml", 0) >= 0 ||
        zip_name_locate(source->archive, "mimetype", 0) >= 0)
        return sf_fail(SF_INVALID, "%s is a workbook, such as .xlsx or .ods; save it as CSV",
                       source->name);
    if (zip_get_num_entries(source->archive, 0) <= 0)
        return sf_fail(SF_INVALID, "%s is an archive with no array in it", source->name);
    return SF_OK;
}

static column_list list_members(const byte_source *source) {
    size_t count = (size_t)zip_get_num_entries(source->archive, 0);
    column_list members = {source->name, "array", count, .names = g_new0(char *, count + 1)};
    for (size_t i = 0; i < count; i++) {
        const char *name = zip_get_name(source->archive, i, 0);
        name = name ? name : "";
        members.names[i] = g_strndup(name, strlen(name) - (g_str_has_suffix(name, ".npy") ? 4 : 0));
    }
    return members;
}

static sf_status choose_member(const column_list *members, input_request *request, size_t *chosen) {
    const char *asked = request->column;
    bool is_name = asked && g_strv_contains((const char *const *)members->names, asked);
    const char *colon = asked && !is_name ? strrchr(asked, ':') : NULL;
    *chosen = 0;
    if (members->count == 1 && !is_name && !colon)
        return SF_OK;
    input_request outer = *request;
    char *name = colon ? g_strndup(asked, colon - asked) : g_strdup(asked);
    outer.column = name;
    if (asks_for_all(&outer)) // which cannot join arrays
        outer.column = NULL;
    sf_status status = choose_column(members, &outer, chosen);
    g_free(name);
    request->column = colon ? colon + 1 : NULL;
    request->taken[0] = request->taken[1] = NULL;
    return status;
}

sf_status archive_enter(byte_source *source, input_request *request) {
    SF_TRY(open_archive(source));
    column_list members = list_members(source);
    size_t chosen;
    sf_status status = choose_member(&members, request, &chosen);
    g_strfreev(members.names);
    return status == SF_OK ? source_enter(source, chosen) : status;
}
