// A table's figures. An ordinary table has one: GB/s, or ns per node, against size.
#include "harness/report/formats.h"

#include "harness/report/gnuplot.h"
#include "harness/report/view.h"
#include "harness/support.h"

#include <math.h>
#include <stdlib.h>

static bool is_drawn(const table_entry *entry) { return entry->rate > 0; }

static bool has_points(const table *grid, size_t column) {
    for (size_t size = 0; size < grid->size_count; size++)
        if (is_drawn(entry_at(grid, size, column)))
            return true;
    return false;
}

static void write_rate_range(FILE *script, const table *grid) {
    double lowest = INFINITY;
    double highest = 0;
    for (size_t i = 0; i < grid->size_count * grid->column_count; i++) {
        const table_entry *entry = &grid->entries[i];
        if (is_drawn(entry)) {
            double slow = rate_of(entry->row, entry->time.high);
            double fast = rate_of(entry->row, entry->time.low);
            lowest = fmin(lowest, fmin(slow, fast));
            highest = fmax(highest, fmax(slow, fast));
        }
    }
    // At least a decade, so that there is a label to read.
    fprintf(script, "set yrange [%g:%g]\n", fmin(lowest / 1.5, highest / 8), highest * 1.5);
}

static void write_axes(FILE *script, const table *grid) {
    write_rate_range(script, grid);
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
    fprintf(script, "set xlabel '%s'\nset ylabel '%s (median, 95%% interval)'\n",
            is_per_node(grid->row) ? "nodes" : "elements", rate_unit(grid->row));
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
        const char *colour = series_colour(column);
        fprintf(script,
                "$column%zu using 1:2:3:4 with yerrorbars pt -1 lc '%s' notitle, "
                "$column%zu using 1:2 with linespoints pt %d ps 0.7 lw 1.5 lc '%s' dt %d",
                column, colour, column, series_point(column), colour,
                column < SERIES_COLOURS ? 1 : 2);
    }
    fputs(" title ", script);
    write_string(script, series->label);
}

static bool draw_rates(FILE *script, const table *grid) {
    bool any = false;
    for (size_t column = 0; column < grid->column_count; column++)
        any |= has_points(grid, column);
    if (!any)
        return false;
    begin_figure(script, grid, "", 900, 540);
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
    return true;
}

static char *figure_name(const table *grid, const char *size) {
    char *params = view_of(grid) == &accuracy_view
                       ? format_text("%s", size_text(count_field(grid->row, "n")).text)
                       : json_dumps(json_object_get(grid->row, "params"), JSON_SORT_KEYS);
    char *words =
        format_text("%s %s %s %s %s %s %s", text_field(grid->row, "experiment"),
                    text_field(grid->row, "op"), text_field(grid->row, "type"),
                    text_field(grid->row, "timing"), text_field(grid->row, "cache"), params, size);
    char *slug = slug_of(words);
    char *name = format_text("%s.svg", slug);
    free(params);
    free(words);
    free(slug);
    return name;
}

json_t *figures_of(const table *grid) {
    const view *special = view_of(grid);
    bool per_size = special && special->figure_per_size;
    json_t *figures = json_object();
    for (size_t size = 0; size < (per_size ? grid->size_count : 1); size++) {
        char *text;
        size_t bytes;
        FILE *script = open_memstream(&text, &bytes);
        bool is_drawn =
            special ? special->draw && special->draw(script, grid, size) : draw_rates(script, grid);
        fclose(script);
        char *name = figure_name(grid, per_size ? size_text(grid->sizes[size]).text : "");
        if (is_drawn)
            json_object_set_new(figures, name, json_string_nocheck(text));
        free(name);
        free(text);
    }
    return figures;
}
