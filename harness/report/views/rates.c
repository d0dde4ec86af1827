// The figure of an ordinary table: the rate against the size.
#include "harness/base/support.h"
#include "harness/report/formats/gnuplot.h"
#include "harness/report/formats/palette.h"
#include "harness/report/views/ordinary.h"

#include <math.h>

static bool is_drawn(const table_entry *entry) {
    return entry->rate > 0 && count_field(entry->row, "n");
}

static bool has_points(const table *grid, size_t column) {
    for (size_t size = 0; size < grid->size_count; size++)
        if (is_drawn(entry_at(grid, size, column)))
            return true;
    return false;
}

static void write_axes(FILE *script, const table *grid) {
    // At least a decade, so that there is a label to read.
    fprintf(script, "set yrange [%g:%g]\n", fmin(grid->lowest_rate / 1.5, grid->highest_rate / 8),
            grid->highest_rate * 1.5);
    double smallest = (double)grid->sizes[grid->sizes[0] == 0];
    double largest = (double)grid->sizes[grid->size_count - 1];
    fprintf(script, "set logscale x 2\nset logscale y 10\nset xrange [%.17g:%.17g]\nset xtics (",
            smallest / 1.4, largest * 1.4);
    // A size gets a label only if there is room after the previous one.
    double room = pow(2 * largest / smallest, 1.0 / 16);
    double labelled = 0;
    for (size_t size = grid->sizes[0] == 0; size < grid->size_count; size++) {
        double n = (double)grid->sizes[size];
        bool next_is_rounder =
            size + 1 < grid->size_count && (double)grid->sizes[size + 1] < 1.01 * n;
        bool fits = n >= labelled * room && !next_is_rounder;
        labelled = fits ? n : labelled;
        fprintf(script, "'%s' %.0f%s", fits ? size_text(grid->sizes[size]).text : "", n,
                size + 1 < grid->size_count ? ", " : ")\n");
    }
    fprintf(script, "set xlabel '%s'\nset ylabel ", is_per_node(grid->row) ? "nodes" : "size");
    write_string(script, grid->rate_unit.text);
    fputs(" . ' (median, 95% interval)'\n", script);
    fputs("set grid xtics ytics lt 1 lc rgb '#e4e4e4'\nset key outside right top Left reverse\n"
          "set bars small\n",
          script);
}

static void write_points(FILE *script, const table *grid, size_t column) {
    fprintf(script, "$column%zu << END\n", column);
    for (size_t size = 0; size < grid->size_count; size++) {
        const table_entry *entry = entry_at(grid, size, column);
        if (is_drawn(entry))
            fprintf(script, "%llu %g %g %g\n", (unsigned long long)grid->sizes[size], entry->rate,
                    rate_of(entry->row, entry->time.high), rate_of(entry->row, entry->time.low));
    }
    fputs("END\n", script);
}

static void write_series(FILE *script, const table *grid, size_t column) {
    const table_column *series = &grid->columns[column];
    if (series->is_roof) {
        fprintf(script, "$column%zu using 1:2 with linespoints pt 1 ps 0.5 lw 2 lc 'black' dt %d",
                column, field_is(series->row, "device", "host") ? 1 : 4);
    } else {
        fprintf(script,
                "$column%zu using 1:2:3:4 with yerrorbars pt -1 lc '%s' notitle, "
                "$column%zu using 1:2 with linespoints %s",
                column, colour_of(series->label), column, style_of(series->label).text);
    }
    fputs(" title ", script);
    write_label(script, series->label);
}

static void add_time_bars(const table *grid, json_t *part) {
    json_t *bars = json_array();
    for (size_t column = 0; column < grid->column_count; column++) {
        for (size_t size = 0; size < grid->size_count; size++) {
            const table_entry *entry = entry_at(grid, size, column);
            if (entry->timed)
                json_array_append_new(bars, json_pack("[s++, f, s, b]", grid->columns[column].label,
                                                      " at ", line_text(grid, size).text,
                                                      entry->time.median / 1e6,
                                                      time_text(entry).text, size % 2 == 1));
        }
    }
    draw_bars(part, grid, "", bars, "median time in ms");
}

void add_rates_figure(const table *grid, json_t *part) {
    // No axis would tell such sizes apart.
    if (grid->size_count > 1 &&
        (double)grid->sizes[grid->size_count - 1] < 1.05 * (double)grid->sizes[0]) {
        add_time_bars(grid, part);
        return;
    }
    if (grid->highest_rate <= 0 || grid->sizes[grid->size_count - 1] == 0)
        return;
    figure_draft draft;
    begin_figure(&draft, part, grid, "", 900, 500);
    FILE *script = draft.script;
    write_axes(script, grid);
    for (size_t column = 0; column < grid->column_count; column++)
        write_points(script, grid, column);
    const char *separator = "plot ";
    for (size_t column = 0; column < grid->column_count; column++) {
        if (has_points(grid, column)) {
            fputs(separator, script);
            write_series(script, grid, column);
            separator = ", ";
        }
    }
    fputc('\n', script);
    end_figure(&draft);
}
