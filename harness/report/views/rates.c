// The figure of an ordinary table: the rate against the size.
#include "harness/report/views/ordinary.h"

static void add_time_bars(const table *grid, document_part *part) {
    document_figure *figure = add_figure(part, grid, FIGURE_BARS, "");
    figure->x_label = "median time in ms";
    for (size_t i = 0; i < grid->entry_count; i++) {
        const table_entry *entry = grid->by_column[i];
        if (entry->timed)
            add_bar(figure, (figure_bar){entry_name(grid, entry), intern(time_text(entry).text),
                                         entry->time.median / 1e6, entry->line % 2 == 1});
    }
}

void add_rates_figure(const table *grid, document_part *part) {
    // No axis would tell such sizes apart.
    if (grid->line_count > 1 &&
        (double)grid->lines[grid->line_count - 1] < 1.05 * (double)grid->lines[0]) {
        add_time_bars(grid, part);
        return;
    }
    document_figure *figure = add_figure(part, grid, FIGURE_RATES, "");
    figure->x_label = is_per_node(grid->key) ? "nodes" : "size";
    figure->y_label = intern_format("%s (median, 95%% interval)", grid->rate_unit);
    figure->y_low = grid->lowest_rate;
    figure->y_high = grid->highest_rate;
    size_t first = grid->lines[0] == 0; // which a logarithmic axis has no place for
    g_array_append_vals(figure->sizes, grid->lines + first, grid->line_count - first);
    for (size_t i = 0; i < grid->entry_count; i++) {
        const table_entry *entry = grid->by_column[i];
        const run_row *row = entry->row;
        if (entry->rate <= 0 || entry->line < first)
            continue;
        add_point(figure,
                  (figure_curve){grid->columns[entry->column].label, is_roof(&row->key),
                                 .is_on_host = is_on_host(&row->key)},
                  (figure_point){
                      (double)grid->lines[entry->line], entry->rate,
                      .y_ends = {rate_of(row, entry->time.high), rate_of(row, entry->time.low)}});
    }
}
