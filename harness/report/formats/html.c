// One page that needs no other file, and has no script.
#include "harness/report/formats/formats.h"

#include "harness/base/markup.h"
#include "harness/base/support.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static void write_element(FILE *out, const char *tag, const char *attributes, const char *text) {
    fprintf(out, "<%s%s>", tag, attributes);
    write_escaped(out, text);
    fprintf(out, "</%s>", tag);
}

static void write_paragraph(FILE *out, const char *text) {
    if (*text)
        write_element(out, "p", "", text);
}

// As an image, an SVG can run nothing, and its ids cannot clash with another's.
static void write_image(FILE *out, const json_t *image, const char *folder, const char *extension,
                        const char *media_type) {
    char *path = format_text("%s/%s.%s", folder, text_field(image, "name"), extension);
    FILE *file = fopen(path, "rb");
    free(path);
    if (!file)
        return;
    fprintf(out, "<img class=\"%s\" alt=\"", extension);
    write_escaped(out, text_field(image, "caption"));
    fprintf(out, "\" src=\"data:%s,", media_type);
    for (int byte; (byte = fgetc(file)) != EOF;)
        fprintf(out, isalnum(byte) || (byte && strchr(" .,'=/-:()", byte)) ? "%c" : "%%%02x", byte);
    fputs("\">\n", out);
    fclose(file);
}

static void write_lines(FILE *out, const json_t *lines) {
    static const char *const classes[] = {"", " class=\"fastest\"", " class=\"tied\""};
    size_t count = column_count(lines);
    bool *has_words = allocate(count, sizeof *has_words);
    for (size_t column = 0; column < count; column++)
        has_words[column] = column_has_words(lines, column);
    fputs("<div class=\"sheet\"><table>\n", out);
    for (size_t line = 0; line < json_array_size(lines); line++) {
        fputs("<tr>", out);
        for (size_t column = 0; column < count; column++)
            write_element(out, line ? "td" : "th",
                          has_words[column] ? " class=\"words\""
                                            : classes[cell_place(lines, line, column)],
                          cell_text(lines, line, column));
        fputs("</tr>\n", out);
    }
    fputs("</table></div>", out);
    free(has_words);
}

static void write_part(FILE *out, const json_t *part, const char *folder) {
    size_t i;
    json_t *item;
    fprintf(out, "<section id=\"%s\">", text_field(part, "id"));
    write_element(out, "h2", "", text_field(part, "title"));
    write_paragraph(out, text_field(part, "subtitle"));
    fputs("<div class=\"images\">\n", out);
    json_array_foreach (json_object_get(part, "figures"), i, item)
        write_image(out, item, folder, "svg", "image/svg+xml");
    json_array_foreach (json_object_get(part, "pictures"), i, item)
        write_image(out, item, folder, "png", "image/png");
    fputs("</div>\n", out);
    json_array_foreach (json_object_get(part, "sheets"), i, item) {
        bool is_detail = i > 0 && json_is_true(json_object_get(item, "is_detail"));
        fputs(is_detail ? "<details>" : "<details open>", out);
        write_element(out, "summary", "", text_field(item, "heading"));
        write_paragraph(out, text_field(item, "legend"));
        write_lines(out, json_object_get(item, "lines"));
        fputs("</details>\n", out);
    }
    json_array_foreach (json_object_get(part, "remarks"), i, item)
        write_element(out, "p", " class=\"remark\"", json_string_value(item));
    fputs("</section>\n", out);
}

typedef struct {
    const json_t *document;
    const char *folder;
} page;

static void fill(FILE *out, const char *name, const void *context) {
    const page *report = context;
    size_t i;
    json_t *part;
    json_array_foreach (report->document, i, part) {
        if (strcmp(name, "parts") == 0) {
            write_part(out, part, report->folder);
        } else {
            fprintf(out, "<li><a href=\"#%s\">", text_field(part, "id"));
            write_escaped(out, text_field(part, "title"));
            fputs("</a></li>\n", out);
        }
    }
}

void write_html(FILE *out, const json_t *document, const char *folder) {
    write_markup(out, "report.html", fill, &(page){document, folder});
}
