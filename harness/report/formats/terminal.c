#include "harness/report/formats/formats.h"

#include "harness/base/support.h"

#include <stdlib.h>

static void write_lines(FILE *out, const json_t *lines, bool *has_marks) {
    static const char marks[] = {[PLACE_BEHIND] = ' ', [PLACE_WINNER] = '*', [PLACE_TIED] = '='};
    size_t count = column_count(lines);
    int *widths = allocate(count, sizeof *widths);
    for (size_t column = 0; column < count; column++)
        widths[column] =
            (int)column_width(lines, column) * (column_has_words(lines, column) ? -1 : 1);
    for (size_t line = 0; line < json_array_size(lines); line++) {
        for (size_t column = 0; column < count; column++) {
            bool is_last = column + 1 == count;
            placing place = cell_place(lines, line, column);
            fprintf(out, "%*s%c%c", is_last && widths[column] < 0 ? 0 : widths[column],
                    cell_text(lines, line, column), marks[place], is_last ? '\n' : ' ');
            *has_marks |= place != PLACE_BEHIND;
        }
    }
    fputc('\n', out);
    free(widths);
}

static void write_titled(FILE *out, const char *title, const char *between, const char *more) {
    fprintf(out, "%s%s%s\n", title, *more ? between : "", more);
}

void write_terminal(FILE *out, const json_t *document) {
    bool has_marks = false;
    size_t i, j;
    json_t *part, *sheet;
    json_array_foreach (document, i, part) {
        bool has_title = false;
        json_array_foreach (json_object_get(part, "sheets"), j, sheet) {
            if (json_is_true(json_object_get(sheet, "is_detail")))
                continue;
            if (!has_title)
                write_titled(out, text_field(part, "title"), "\n", text_field(part, "subtitle"));
            has_title = true;
            write_titled(out, text_field(sheet, "heading"), ". ", text_field(sheet, "legend"));
            write_lines(out, json_object_get(sheet, "lines"), &has_marks);
        }
    }
    if (has_marks)
        fputs("* fastest; = tied for fastest, as the 95% intervals overlap.\n"
              "roof: only moving the data; for ranks, one independent jump per node.\n",
              out);
}
