// Error against time. The lines of this table are condition numbers, as powers of ten.
#include "harness/experiments/tables/view.h"

#include <math.h>
#include <stdio.h>

static short_text error_text(const table_entry *entry) {
    optional_real error = entry->row->metrics.relative_error;
    short_text text = entry->timed ? (short_text){""} : time_text(entry);
    if (error.is_set)
        snprintf(text.text, sizeof text.text, error.value > 0 ? "%.1e" : "%.0f", error.value);
    return text;
}

static void fill_sheet(const table *grid, short_text (*text_of)(const table_entry *),
                       document_sheet *sheet) {
    add_header(sheet, "condition");
    for (size_t line = 0; line < grid->line_count; line++)
        add_text(sheet, line_text(grid, line).text);
    for (size_t column = 0; column < grid->column_count; column++) {
        if (is_roof(grid->columns[column].key) && text_of == error_text)
            continue;
        add_line(sheet, grid->columns[column].label);
        for (size_t line = 0; line < grid->line_count; line++)
            add_text(sheet, text_of(entry_at(grid, line, column)).text);
    }
}

static void add_errors_figure(const table *grid, document_part *part) {
    document_figure *figure = add_figure(part, grid, FIGURE_ERRORS, "");
    bool is_f32 = text_is(grid->key->type, "f32");
    figure->y_low = is_f32 ? 1e-12 : 1e-20;
    figure->x_step = is_f32 ? 4 : 8;
    for (size_t i = 0; i < grid->entry_count; i++) {
        const table_entry *entry = grid->by_column[i];
        optional_real error = entry->row->metrics.relative_error;
        if (error.is_set)
            add_point(figure, (figure_curve){.label = grid->columns[entry->column].label},
                      (figure_point){(double)grid->lines[entry->line],
                                     fmax(error.value, figure->y_low), .ns = entry->time.median});
    }
}

static void show(const table *grid, document_part *part) {
    fill_sheet(grid, error_text,
               add_sheet(part, intern_format("Relative error at %s", size_text(grid->key->n).text),
                         "Against the true sum, rounded to f64. The condition is the sum of the "
                         "magnitudes over the sum.",
                         false));
    fill_sheet(grid, time_text, add_sheet(part, "Median time", "For the same cells.", false));
    add_errors_figure(grid, part);
}

const view accuracy_view = {has_few_lines, show};
