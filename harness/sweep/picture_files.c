#include "harness/sweep/picture_files.h"

#include "harness/base/support.h"
#include "kernels/runtime/files.h"

#include <dirent.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define NAME_FORMAT "picture-%s-%016" PRIx64 ".png"
#define NAME_PATTERN "picture-*-????????????????.png"

// JSON carries only text, so each half of a byte becomes a letter.
json_t *pack_picture(const uint8_t *file, size_t bytes) {
    char *letters = allocate(bytes, 2);
    for (size_t i = 0; i < bytes; i++) {
        letters[2 * i] = (char)('a' + file[i] / 16);
        letters[2 * i + 1] = (char)('a' + file[i] % 16);
    }
    json_t *packed = json_stringn(letters, 2 * bytes);
    free(letters);
    return packed;
}

static bool write_unpacked(const json_t *packed, const char *path) {
    FILE *file = fopen(path, "we");
    if (!file)
        return false;
    const char *letters = json_string_value(packed);
    for (size_t i = 0; i + 1 < json_string_length(packed); i += 2)
        fputc((letters[i] - 'a') * 16 + letters[i + 1] - 'a', file);
    bool is_written = !ferror(file);
    return fclose(file) == 0 && is_written;
}

bool unpack_picture(json_t *row, const char *folder) {
    json_t *metrics = json_object_get(row, "metrics");
    const json_t *packed = json_object_get(metrics, PACKED_PICTURE);
    if (!packed)
        return true;
    uint64_t hash = sf_hash(SF_HASH_START, json_string_value(packed), json_string_length(packed));
    char *name = format_text(NAME_FORMAT, text_field(row, "experiment"), hash);
    char *path = format_text("%s/%s", folder, name);
    // An earlier row may name the same file, which a kill must not tear.
    char *draft = format_text("%s/" NAME_FORMAT, folder, "draft", UINT64_C(0));
    bool is_written = write_unpacked(packed, draft) && rename(draft, path) == 0;
    json_object_del(metrics, PACKED_PICTURE);
    json_object_set_new(metrics, "picture", json_string(name));
    free(draft);
    free(path);
    free(name);
    return is_written;
}

json_t *list_pictures(const char *folder) {
    json_t *names = json_array();
    DIR *entries = opendir(folder);
    if (!entries)
        return names;
    for (const struct dirent *entry; (entry = readdir(entries));)
        if (fnmatch(NAME_PATTERN, entry->d_name, 0) == 0)
            json_array_append_new(names, json_string(entry->d_name));
    closedir(entries);
    return names;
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
        char *path = format_text("%s/%s", folder, name);
        if (!is_named(name, rows))
            unlink(path);
        free(path);
    }
    json_decref(names);
}
