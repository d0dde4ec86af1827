#include "harness/report/parts.h"

#include "harness/base/support.h"

#include <stdlib.h>
#include <string.h>

static json_t *find_by(const json_t *objects, const char *field, const json_t *like) {
    size_t i;
    json_t *object;
    json_array_foreach (objects, i, object)
        if (field_is(object, field, text_field(like, field)))
            return object;
    return NULL;
}

static size_t column_named(json_t *lines, const char *name) {
    size_t column = 2;
    while (column < column_count(lines) && strcmp(cell_text(lines, 0, column), name) != 0)
        column++;
    if (column == column_count(lines))
        add_text(json_array_get(lines, 0), "%s", name);
    return column;
}

// After the last line that starts alike, or at the end.
static size_t place_for(const json_t *lines, const char *start) {
    for (size_t line = json_array_size(lines); line-- > 1;)
        if (strcmp(cell_text(lines, line, 0), start) == 0)
            return line + 1;
    return json_array_size(lines);
}

static void merge_lines(json_t *joint, const json_t *lines, char letter) {
    if (json_array_size(joint) == 0)
        json_array_append_new(joint, json_pack("[ss]", cell_text(lines, 0, 0), RUN_COLUMN));
    for (size_t line = 1; line < json_array_size(lines); line++) {
        json_t *cells = json_pack("[ss%]", cell_text(lines, line, 0), &letter, (size_t)1);
        for (size_t column = 1; column < column_count(lines); column++) {
            size_t target = column_named(joint, cell_text(lines, 0, column));
            while (json_array_size(cells) <= target)
                add_text(cells, "%s", "");
            json_array_set(cells, target, json_array_get(json_array_get(lines, line), column));
        }
        json_array_insert_new(joint, place_for(joint, cell_text(lines, line, 0)), cells);
    }
}

static void merge_images(json_t *joint, const json_t *part, const char *kind, char letter) {
    size_t i;
    json_t *image;
    json_array_foreach (json_object_get(part, kind), i, image) {
        json_t *copy = json_copy(image);
        json_object_set_new(copy, "name", json_sprintf("%s-%c", text_field(image, "name"), letter));
        json_object_set_new(copy, "caption",
                            json_sprintf("%c: %s", letter, text_field(image, "caption")));
        json_array_append_new(json_object_get(joint, kind), copy);
    }
}

static void merge_part(json_t *document, const json_t *part, char letter) {
    json_t *joint = find_by(document, "id", part);
    const char *subtitle = text_field(part, "subtitle");
    if (!joint)
        joint = add_part(document, text_field(part, "id"), text_field(part, "title"), subtitle);
    else if (!field_is(joint, "subtitle", subtitle))
        json_object_set_new(joint, "subtitle", json_string("on the devices of each run"));
    merge_images(joint, part, "figures", letter);
    merge_images(joint, part, "pictures", letter);
    size_t i;
    json_t *item;
    json_array_foreach (json_object_get(part, "sheets"), i, item) {
        if (!find_by(json_object_get(joint, "sheets"), "heading", item))
            add_sheet(joint, text_field(item, "heading"), text_field(item, "legend"), true);
        json_t *sheet = find_by(json_object_get(joint, "sheets"), "heading", item);
        if (json_is_false(json_object_get(item, "is_detail")))
            json_object_set_new(sheet, "is_detail", json_false());
        merge_lines(json_object_get(sheet, "lines"), json_object_get(item, "lines"), letter);
    }
    json_array_foreach (json_object_get(part, "remarks"), i, item)
        add_text(json_object_get(joint, "remarks"), "%c: %s", letter, json_string_value(item));
}

json_t *side_by_side(const json_t *documents, char *const *folders) {
    json_t *joint = json_array();
    json_t *lines = add_sheet(add_part(joint, "runs", "Side by side", ""), "Runs", "", false);
    add_header(lines, RUN_COLUMN "|folder|device");
    size_t run, i;
    json_t *document, *part;
    json_array_foreach (documents, run, document) {
        char *path = realpath(folders[run], NULL);
        json_t *line = add_line(lines);
        add_text(line, "%c", run_letter(run));
        add_text(line, "%s", path ? basename(path) : "");
        const json_t *facts =
            json_array_get(json_object_get(json_array_get(document, 0), "sheets"), 0);
        add_text(line, "%s", cell_text(json_object_get(facts, "lines"), 1, 1));
        free(path);
        json_array_foreach (document, i, part)
            merge_part(joint, part, run_letter(run));
    }
    return joint;
}
