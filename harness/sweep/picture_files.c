#include "harness/sweep/picture_files.h"

#include "harness/base/output.h"
#include "harness/base/ownership.h"
#include "harness/base/support.h"
#include "harness/experiments/companions/picture.h"
#include "harness/experiments/experiment.h"
#include "kernels/runtime/files.h"

#include <glib.h>
#include <inttypes.h>
#include <unistd.h>

// The hash goes over a letter for each half of a byte. Stored runs have their names from that.
static char *name_for(const char *experiment_name, const uint8_t *file, size_t bytes) {
    uint64_t hash = SF_HASH_START;
    for (size_t i = 0; i < bytes; i++)
        hash = sf_hash(hash, (const uint8_t[]){'a' + file[i] / 16, 'a' + file[i] % 16}, 2);
    return g_strdup_printf("picture-%s-%016" PRIx64 ".png", experiment_name, hash);
}

// NULL unless the name has the form of a picture's.
static const experiment *experiment_named_in(const char *name) {
    g_auto(GStrv) parts =
        g_regex_split_simple("^picture-(.+)-[0-9a-f]{16}\\.png$", name, G_REGEX_RAW, 0);
    return g_strv_length(parts) > 1 ? experiment_find(parts[1]) : NULL;
}

static bool is_our_picture(const char *folder, const char *name) {
    const experiment *study = experiment_named_in(name);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *file = NULL;
    size_t bytes;
    if (!study || !is_plain_file(path) || !g_file_get_contents(path, &file, &bytes, NULL))
        return false;
    g_autofree char *fitting = name_for(study->name, (const uint8_t *)file, bytes);
    return g_str_equal(name, fitting);
}

sf_status unpack_picture(json_t *row, const char *folder) {
    json_t *metrics = json_object_get(row, "metrics");
    if (!json_object_get(metrics, PACKED_PICTURE))
        return SF_OK;
    size_t bytes;
    g_autofree uint8_t *file = g_base64_decode(text_field(metrics, PACKED_PICTURE), &bytes);
    g_autofree char *name = name_for(text_field(row, "experiment"), file, bytes);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    json_object_del(metrics, PACKED_PICTURE);
    json_object_set_new(metrics, "picture", json_string(name));
    if (is_our_picture(folder, name))
        return SF_OK;
    SF_TRY(check_replaceable(path, false));
    return output_bytes(path, file, bytes);
}

json_t *list_pictures(const char *folder) {
    json_t *names = json_array();
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (is_our_picture(folder, name))
            json_array_append_new(names, json_string(name));
    return names;
}

static bool has_cell_of(const json_t *keys, const experiment *study) {
    for (size_t i = 0; study && i < json_array_size(keys); i++)
        if (field_is(json_array_get(keys, i), "experiment", study->name))
            return true;
    return false;
}

sf_status check_picture_names(const char *folder, const json_t *keys) {
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (has_cell_of(keys, experiment_named_in(name)) && !is_our_picture(folder, name))
            return check_replaceable(path, false);
    }
    return SF_OK;
}

static bool is_named(const char *name, const json_t *rows) {
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (field_is(json_object_get(json_array_get(rows, i), "metrics"), "picture", name))
            return true;
    return false;
}

void remove_other_pictures(const char *folder, const json_t *rows) {
    json_t *names = list_pictures(folder);
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!is_named(name, rows))
            unlink(path);
    }
    json_decref(names);
}
