// The time of one round of each primitive's loop.
#include "harness/base/support.h"
#include "harness/report/formats/gnuplot.h"
#include "harness/report/views/view.h"

static double metric(const table_entry *entry, const char *name) {
    return json_number_value(json_object_get(json_object_get(entry->row, "metrics"), name));
}

// If the long loop is not surely slower, the difference is noise. A grid barrier needs two groups.
static bool is_resolved(const table_entry *entry) {
    return entry->time.has_interval && metric(entry, "round_low_ns") > 0 &&
           metric(entry, "fewest_members") != 1;
}

static uint64_t groups_of(const table_entry *entry) {
    double members = metric(entry, "fewest_members");
    return members > 0 ? (uint64_t)members
                       : count_field(json_object_get(entry->row, "ran"), "groups");
}

static void add_entry(const table *grid, size_t size, size_t column, json_t *line) {
    const table_entry *entry = entry_at(grid, size, column);
    add_text(line, "%s in %llu", grid->columns[column].label,
             (unsigned long long)grid->sizes[size]);
    add_text(line, "%.0llu", (unsigned long long)groups_of(entry));
    if (!is_resolved(entry)) {
        add_text(line, "%s", entry->timed ? "not resolved" : time_text(entry).text);
        return;
    }
    add_text(line, "%s", figure_text(metric(entry, "round_ns")).text);
    add_text(line, "%s to %s", figure_text(metric(entry, "round_low_ns")).text,
             figure_text(metric(entry, "round_high_ns")).text);
    add_text(line, "%s",
             figure_text(metric(entry, "round_ns") / (double)(grid->sizes[size] * groups_of(entry)))
                 .text);
    add_text(line, "%.1f", entry->time.median / metric(entry, "short_loop_ns"));
}

static void add_sheets(const table *grid, json_t *part) {
    json_t *lines = add_sheet(part, "Cost of a round, in ns",
                              "Every thread does the operation once per round. The long loop has "
                              "4 times the rounds of the short one.",
                              false);
    add_header(lines, "primitive and group size|groups|round|95% interval|per thread|long / short");
    for (size_t column = 0; column < grid->column_count; column++)
        for (size_t size = 0; size < grid->size_count; size++)
            if (entry_at(grid, size, column)->row)
                add_entry(grid, size, column, add_line(lines));
}

static void add_figures(const table *grid, json_t *part) {
    json_t *bars = json_array();
    for (size_t column = 0; column < grid->column_count; column++) {
        for (size_t size = 0; size < grid->size_count; size++) {
            const table_entry *entry = entry_at(grid, size, column);
            if (!is_resolved(entry) || metric(entry, "round_ns") <= 0)
                continue;
            json_t *label = json_sprintf("%s, %llu x %llu", grid->columns[column].label,
                                         (unsigned long long)groups_of(entry),
                                         (unsigned long long)grid->sizes[size]);
            json_array_append_new(bars,
                                  json_pack("[o, f, s, b]", label, metric(entry, "round_ns"),
                                            duration_text(metric(entry, "round_ns")).text, false));
        }
    }
    draw_bars(part, grid, "", bars,
              "ns per round, in which each of groups x threads does the operation once");
}

const view primitives_view = {add_sheets, add_figures};
