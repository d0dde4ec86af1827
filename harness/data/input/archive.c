#include "harness/data/input/archive.h"

#include "harness/data/input/columns.h"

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

static char **list_members(zip_t *archive) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive, 0); i++) {
        const char *stored = zip_get_name(archive, i, 0);
        g_autofree char *name = g_strdup(stored ? stored : "");
        if (g_str_has_suffix(name, ".npy"))
            *strrchr(name, '.') = '\0';
        g_strv_builder_add(names, name);
    }
    return g_strv_builder_end(names);
}

static sf_status choose_member(const column_list *members, input_request *request, size_t *chosen) {
    const char *asked = request->column;
    bool is_name = asked && g_strv_contains((const char *const *)members->names, asked);
    const char *colon = asked && !is_name ? strrchr(asked, ':') : NULL;
    *chosen = 0;
    if (members->count == 1 && !is_name && !colon)
        return SF_OK;
    input_request outer = *request;
    g_autofree char *name = colon ? g_strndup(asked, colon - asked) : g_strdup(asked);
    outer.column = g_strcmp0(name, "all") ? name : NULL; // which cannot join arrays
    request->column = colon ? colon + 1 : NULL;
    request->taken[0] = request->taken[1] = NULL;
    return choose_column(members, &outer, chosen);
}

sf_status archive_enter(byte_source *source, input_request *request) {
    SF_TRY(open_archive(source));
    g_auto(GStrv) names = list_members(source->archive);
    column_list members = {source->name, "array", g_strv_length(names), .names = names};
    size_t chosen;
    SF_TRY(choose_member(&members, request, &chosen));
    return source_enter(source, chosen);
}
