#include "harness/report/formats/formats.h"

#include "harness/base/support.h"

#include <string.h>

static void write_text(FILE *out, const char *before, const char *text, const char *after) {
    fputs(before, out);
    for (; *text; text++)
        fprintf(out, strchr("\\`*_[]<>|&#~$", *text) ? "\\%c" : "%c", *text);
    fputs(after, out);
}

static void write_paragraph(FILE *out, const char *text) {
    if (*text)
        write_text(out, "\n", text, "\n");
}

static void write_sheet(FILE *out, const json_t *sheet) {
    static const char *const endings[] = {" |", "** |", "** = |"};
    const json_t *lines = json_object_get(sheet, "lines");
    write_text(out, "\n### ", text_field(sheet, "heading"), "\n");
    write_paragraph(out, text_field(sheet, "legend"));
    for (size_t line = 0; line < json_array_size(lines); line++) {
        fputs("\n|", out);
        for (size_t column = 0; column < column_count(lines); column++) {
            placing place = cell_place(lines, line, column);
            write_text(out, place == PLACE_BEHIND ? " " : " **", cell_text(lines, line, column),
                       endings[place]);
        }
        for (size_t column = 0; line == 0 && column < column_count(lines); column++)
            fprintf(out, "%s%s|", column ? "" : "\n|",
                    column_has_words(lines, column) ? "---" : "--:");
    }
    fputc('\n', out);
}

static void write_images(FILE *out, const json_t *images, const char *extension) {
    size_t i;
    json_t *image;
    json_array_foreach (images, i, image) {
        write_text(out, "\n![", text_field(image, "caption"), "](");
        fprintf(out, "%s.%s)\n", text_field(image, "name"), extension);
    }
}

void write_markdown(FILE *out, const json_t *document) {
    fputs("# " DOCUMENT_TITLE "\n", out);
    size_t i, j;
    json_t *part, *item;
    json_array_foreach (document, i, part) {
        write_text(out, "\n## ", text_field(part, "title"), "\n");
        write_paragraph(out, text_field(part, "subtitle"));
        write_images(out, json_object_get(part, "figures"), "svg");
        write_images(out, json_object_get(part, "pictures"), "png");
        json_array_foreach (json_object_get(part, "sheets"), j, item)
            write_sheet(out, item);
        json_array_foreach (json_object_get(part, "remarks"), j, item)
            write_text(out, j ? "- " : "\n### Remarks\n\n- ", json_string_value(item), "\n");
    }
}
