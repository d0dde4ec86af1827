#include "harness/report/table_names.h"

#include "harness/base/support.h"
#include "kernels/runtime/files.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_ID = 120 };

short_text line_text(const table *grid, size_t size) {
    short_text text = size_text(grid->sizes[size]);
    if (condition_of(grid->row))
        snprintf(text.text, sizeof text.text, "1e%llu", (unsigned long long)grid->sizes[size]);
    return text;
}

static void label_columns(table *grid) {
    for (size_t column = 0; column < grid->column_count; column++) {
        const json_t *row = grid->columns[column].row;
        const char *name = text_field(row, "variant");
        // A variant's one device goes without saying, unless that is the host.
        bool names_device = false;
        for (const table_column *other = grid->columns; other < grid->columns + grid->column_count;
             other++)
            names_device |= other->row != row && field_is(other->row, "variant", name) &&
                            !field_is(other->row, "device", "host");
        grid->columns[column].label =
            printable(format_text("%s%s%s", name, names_device ? "@" : "",
                                  names_device ? text_field(row, "device") : ""));
    }
}

char *title_of(const json_t *row) {
    if (is_loop(row) || field_is(row, "experiment", "hazards"))
        return printable(format_text("%s", text_field(row, "experiment")));
    char *title = format_text("%s: %s of %s, %s, %s cache", text_field(row, "experiment"),
                              text_field(row, "op"), text_field(row, "type"),
                              text_field(row, "timing"), text_field(row, "cache"));
    const char *name;
    json_t *value;
    json_object_foreach (condition_of(row) ? NULL : json_object_get(row, "params"), name, value) {
        char *other = json_is_string(value) ? NULL : json_dumps(value, JSON_ENCODE_ANY);
        char *longer =
            format_text("%s, %s %s", title, name, other ? other : json_string_value(value));
        free(other);
        free(title);
        title = longer;
    }
    return printable(title);
}

static char *id_of(const json_t *row) {
    char *params = condition_of(row) ? format_text("%s", size_text(count_field(row, "n")).text)
                                     : json_dumps(json_object_get(row, "params"), JSON_SORT_KEYS);
    char *words = format_text("%s %s %s %s %s %s", text_field(row, "experiment"),
                              text_field(row, "op"), text_field(row, "type"),
                              text_field(row, "timing"), text_field(row, "cache"), params);
    char *id = slug_of(field_is(row, "experiment", "hazards") ? "hazards" : words);
    if (strlen(id) > LONGEST_ID) // of a file's name; the hash keeps it apart from others
        snprintf(id + LONGEST_ID - 8, 9, "%08x",
                 (unsigned)sf_hash(SF_HASH_START, words, strlen(words)));
    free(params);
    free(words);
    return id;
}

// The chosen device, and any other that has a column, the host aside.
static char *devices_of(const table *grid) {
    const json_t *devices = json_object_get(grid->header, "devices");
    char *all = device_words(json_array_get(devices, 0));
    for (size_t i = 1; i < json_array_size(devices); i++) {
        const char *id = text_field(json_array_get(devices, i), "id");
        bool has_column = false;
        for (size_t column = 0; column < grid->column_count; column++)
            has_column |= field_is(grid->columns[column].row, "device", id);
        if (!has_column || strcmp(id, "host") == 0)
            continue;
        char *words = device_words(json_array_get(devices, i));
        char *longer = format_text("%s" BETWEEN_DEVICES "%s is %s", all, id, words);
        free(words);
        free(all);
        all = longer;
    }
    return printable(all);
}

void name_table(table *grid) {
    label_columns(grid);
    grid->id = id_of(grid->row);
    grid->title = title_of(grid->row);
    grid->devices = devices_of(grid);
}
