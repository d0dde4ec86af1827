#include "harness/report/document.h"

#include "harness/base/support.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

char *printable(char *text) {
    for (char *letter = text; *letter; letter++)
        if (iscntrl((unsigned char)*letter))
            *letter = ' ';
    return text;
}

static json_t *appended(json_t *array, json_t *item) {
    json_array_append_new(array, item);
    return item;
}

static json_t *line_of_text(const char *text) {
    char *copy = printable(format_text("%s", text));
    json_t *valid = json_string(copy);
    if (!valid) // a folder's name need not be UTF-8
        valid = reason_json(copy);
    free(copy);
    return valid;
}

json_t *add_part(json_t *document, const char *id, const char *title, const char *subtitle) {
    return appended(document,
                    json_pack("{s:s, s:o, s:o, s:[], s:[], s:[], s:[]}", "id", id, "title",
                              line_of_text(title), "subtitle", line_of_text(subtitle), "figures",
                              "pictures", "sheets", "remarks"));
}

json_t *add_sheet(json_t *part, const char *heading, const char *legend, bool is_detail) {
    json_t *sheet = json_pack("{s:o, s:o, s:b, s:[]}", "heading", line_of_text(heading), "legend",
                              line_of_text(legend), "is_detail", is_detail, "lines");
    return json_object_get(appended(json_object_get(part, "sheets"), sheet), "lines");
}

json_t *add_line(json_t *lines) { return appended(lines, json_array()); }

void add_header(json_t *lines, const char *names) {
    json_t *line = add_line(lines);
    char *copy = format_text("%s", names);
    for (char *rest = copy; rest;)
        add_text(line, "%s", strsep(&rest, "|"));
    free(copy);
}

void add_text(json_t *line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    json_t *text = json_vsprintf(format, arguments);
    va_end(arguments);
    json_array_append_new(line, line_of_text(text ? json_string_value(text) : "?"));
    json_decref(text);
}

void add_placed(json_t *line, const char *text, placing place) {
    json_array_append_new(line,
                          json_pack("{s:o, s:i}", "text", line_of_text(text), "place", place));
}

const char *cell_text(const json_t *lines, size_t line, size_t column) {
    const json_t *cell = json_array_get(json_array_get(lines, line), column);
    return json_is_string(cell) ? json_string_value(cell) : text_field(cell, "text");
}

placing cell_place(const json_t *lines, size_t line, size_t column) {
    return (placing)count_field(json_array_get(json_array_get(lines, line), column), "place");
}

size_t column_count(const json_t *lines) { return json_array_size(json_array_get(lines, 0)); }

size_t column_width(const json_t *lines, size_t column) {
    size_t width = 0;
    for (size_t line = 0; line < json_array_size(lines); line++)
        if (strlen(cell_text(lines, line, column)) > width)
            width = strlen(cell_text(lines, line, column));
    return width;
}

static bool is_figure(const char *text) {
    size_t letters = 0;
    for (const char *letter = text; *letter; letter++)
        letters += isalpha((unsigned char)*letter) != 0;
    return isdigit((unsigned char)*text) && (2 * letters <= strlen(text) || strlen(text) < 8);
}

bool column_has_words(const json_t *lines, size_t column) {
    static const char *const in_place_of_figures[] = {"", "-", "skipped", "unsupported", "wrong"};
    size_t words = 0, figures = 0;
    for (size_t line = 1; line < json_array_size(lines); line++) {
        const char *text = cell_text(lines, line, column);
        bool is_neither = false;
        for (size_t i = 0; i < SF_COUNT(in_place_of_figures); i++)
            is_neither |= strcmp(text, in_place_of_figures[i]) == 0;
        figures += is_figure(text);
        words += !is_neither && !is_figure(text);
    }
    return words > figures;
}
