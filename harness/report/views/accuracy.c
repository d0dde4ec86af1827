// Error against time. The lines of this table are condition numbers, as powers of ten.
#include "harness/base/support.h"
#include "harness/report/formats/gnuplot.h"
#include "harness/report/formats/palette.h"
#include "harness/report/views/view.h"

#include <math.h>
#include <stdlib.h>

static const json_t *error_of(const table_entry *entry) {
    return json_object_get(json_object_get(entry->row, "metrics"), "relative_error");
}

static short_text error_text(const table_entry *entry) {
    short_text text = time_text(entry);
    double error = json_number_value(error_of(entry));
    if (error_of(entry))
        snprintf(text.text, sizeof text.text, error > 0 ? "%.1e" : "%.0f", error);
    return entry->timed && !error_of(entry) ? (short_text){""} : text;
}

static void fill_sheet(const table *grid, short_text (*text_of)(const table_entry *),
                       json_t *lines) {
    json_t *header = add_line(lines);
    add_text(header, "%s", "condition");
    for (size_t line = 0; line < grid->size_count; line++)
        add_text(header, "%s", line_text(grid, line).text);
    for (size_t column = 0; column < grid->column_count; column++) {
        if (grid->columns[column].is_roof && text_of == error_text)
            continue;
        json_t *texts = add_line(lines);
        add_text(texts, "%s", grid->columns[column].label);
        for (size_t line = 0; line < grid->size_count; line++)
            add_text(texts, "%s", text_of(entry_at(grid, line, column)).text);
    }
}

static void add_sheets(const table *grid, json_t *part) {
    char *heading =
        format_text("Relative error at %s", size_text(count_field(grid->row, "n")).text);
    fill_sheet(grid, error_text,
               add_sheet(part, heading,
                         "Against the true sum, rounded to f64. The condition is the sum of the "
                         "magnitudes over the sum.",
                         false));
    fill_sheet(grid, time_text, add_sheet(part, "Median time", "For the same cells.", false));
    free(heading);
}

// Where an error of zero is drawn.
static int floor_of(const table *grid) { return field_is(grid->row, "type", "f32") ? -12 : -20; }

static bool has_errors(const table *grid, size_t column) {
    for (size_t line = 0; line < grid->size_count; line++)
        if (error_of(entry_at(grid, line, column)))
            return true;
    return false;
}

static void write_points(FILE *script, const table *grid, size_t column) {
    fprintf(script, "$column%zu << END\n", column);
    for (size_t line = 0; line < grid->size_count; line++) {
        const table_entry *entry = entry_at(grid, line, column);
        if (error_of(entry))
            fprintf(script, "%llu %g %g\n", (unsigned long long)grid->sizes[line],
                    entry->time.median / 1e6,
                    fmax(json_number_value(error_of(entry)), pow(10, floor_of(grid))));
    }
    fputs("END\n", script);
}

static void write_panel(FILE *script, const table *grid, int x_column) {
    const char *separator = "plot ";
    for (size_t column = 0; column < grid->column_count; column++) {
        if (!has_errors(grid, column))
            continue;
        fprintf(script, "%s$column%zu using %d:3 with linespoints %s title ", separator, column,
                x_column, style_of(grid->columns[column].label).text);
        write_label(script, grid->columns[column].label);
        separator = ", ";
    }
    fputc('\n', script);
}

static void add_figures(const table *grid, json_t *part) {
    bool any = false;
    for (size_t column = 0; column < grid->column_count; column++)
        any |= has_errors(grid, column);
    if (!any)
        return;
    figure_draft draft;
    begin_figure(&draft, part, grid, "", 1100, 500);
    FILE *script = draft.script;
    for (size_t column = 0; column < grid->column_count; column++)
        write_points(script, grid, column);
    fprintf(script,
            "set title offset 30, 0\nset multiplot\nset logscale y 10\nset format y '%%.0e'\n"
            "set yrange [1e%d:*]\nset ytics 1e4\nset ytics add ('0' 1e%d)\nset ylabel 'relative "
            "error'\n"
            "unset mytics\nset grid xtics ytics lt 1 lc rgb '#e4e4e4'\nset tmargin at screen 0.86\n"
            "set bmargin at screen 0.13\nset lmargin at screen 0.09\nset rmargin at screen 0.43\n"
            "unset key\nset format x '1e%%g'\nset xtics %d\nset xlabel 'condition number'\n",
            floor_of(grid) - 1, floor_of(grid), field_is(grid->row, "type", "f32") ? 4 : 8);
    write_panel(script, grid, 1);
    fputs("unset title\nunset ylabel\nset format y ''\nset ytics add ('' 1e-20, '' 1e-12)\n"
          "set lmargin at screen 0.46\nset rmargin at screen 0.8\nset logscale x 2\nset format x "
          "'%.3g'\n"
          "set xtics 4\nset xlabel 'median time in ms; a point per condition number'\n"
          "set key at screen 0.81, 0.86 left top Left reverse\n",
          script);
    write_panel(script, grid, 2);
    fputs("unset multiplot\n", script);
    end_figure(&draft);
}

const view accuracy_view = {add_sheets, add_figures};
