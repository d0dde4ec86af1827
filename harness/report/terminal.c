#include "harness/report/formats.h"

#include "harness/report/view.h"
#include "harness/support.h"

#include <string.h>

short_text rate_text(const table_entry *entry) {
    short_text label = {""};
    if (entry->timed)
        snprintf(label.text, sizeof label.text, "%.*f", (entry->rate < 10) + (entry->rate < 100),
                 entry->rate);
    return label;
}

short_text time_text(const table_entry *entry) {
    if (entry->timed)
        return duration_text(entry->time.median);
    short_text status;
    snprintf(status.text, sizeof status.text, "%s",
             entry->row ? text_field(entry->row, "status") : "-");
    printable(status.text);
    return status;
}

static short_text figure_text(const table_entry *entry) {
    return entry->rate > 0 && is_per_node(entry->row) ? rate_text(entry) : time_text(entry);
}

static int column_width(const table *grid, size_t column) {
    size_t width = strlen(grid->columns[column].label);
    for (size_t size = 0; size < grid->size_count; size++) {
        size_t length = strlen(figure_text(entry_at(grid, size, column)).text);
        width = length > width ? length : width;
    }
    return (int)width;
}

static void write_table(FILE *out, const table *grid) {
    static const char marks[] = {[PLACE_BEHIND] = ' ', [PLACE_WINNER] = '*', [PLACE_TIED] = '='};
    int size_width = (int)strlen("size");
    for (size_t size = 0; size < grid->size_count; size++) {
        int length = (int)strlen(size_text(grid->sizes[size]).text);
        size_width = length > size_width ? length : size_width;
    }
    fprintf(out, "%s%s\non %s\n%*s", grid->title, is_per_node(grid->row) ? " (ns per node)" : "",
            grid->devices, size_width, "size");
    for (size_t column = 0; column < grid->column_count; column++)
        fprintf(out, " %*s ", column_width(grid, column), grid->columns[column].label);
    for (size_t size = 0; size < grid->size_count; size++) {
        fprintf(out, "\n%*s", size_width, size_text(grid->sizes[size]).text);
        for (size_t column = 0; column < grid->column_count; column++) {
            const table_entry *entry = entry_at(grid, size, column);
            fprintf(out, " %*s%c", column_width(grid, column), figure_text(entry).text,
                    marks[entry->place]);
        }
    }
    fputs("\n\n", out);
}

static void write_sheet(FILE *out, const json_t *sheet) {
    const json_t *lines = json_object_get(sheet, "lines");
    fprintf(out, "%s. %s\n", text_field(sheet, "heading"), text_field(sheet, "legend"));
    for (size_t line = 0; line < json_array_size(lines); line++) {
        const json_t *texts = json_array_get(lines, line);
        for (size_t column = 0; column < json_array_size(texts); column++) {
            int width = 0;
            for (size_t other = 0; other < json_array_size(lines); other++) {
                size_t length =
                    json_string_length(json_array_get(json_array_get(lines, other), column));
                width = (int)length > width ? (int)length : width;
            }
            fprintf(out, "%*s", column ? width + 2 : -width,
                    json_string_value(json_array_get(texts, column)));
        }
        fputc('\n', out);
    }
    fputc('\n', out);
}

static void write_sheets(FILE *out, const table *grid) {
    json_t *sheets = sheets_of(grid);
    fprintf(out, "%s\non %s\n", grid->title, grid->devices);
    for (size_t i = 0; i < json_array_size(sheets); i++)
        if (!json_is_true(json_object_get(json_array_get(sheets, i), "is_detail")))
            write_sheet(out, json_array_get(sheets, i));
    json_decref(sheets);
}

void write_terminal(FILE *out, const table_set *set) {
    bool has_marks = false;
    for (size_t i = 0; i < set->count; i++) {
        (view_of(&set->tables[i]) ? write_sheets : write_table)(out, &set->tables[i]);
        has_marks |= !view_of(&set->tables[i]);
    }
    if (has_marks)
        fputs("Median times. * fastest; = tied for fastest, as the 95% intervals overlap.\n"
              "roof: only reading the input; for ranks, one independent jump per node.\n",
              out);
}
