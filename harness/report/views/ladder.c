// The ladder's steps beside the published times.
#include "harness/base/support.h"
#include "harness/report/claims/published.h"
#include "harness/report/formats/gnuplot.h"
#include "harness/report/views/view.h"

typedef struct {
    char change[64];
    double ns; // 0 for a variant that is no step
} published_step;

static published_step published_for(const char *variant) {
    published_step step = {"", 0};
    json_t *rows = published_rows("ladder");
    size_t i;
    json_t *row;
    json_array_foreach (rows, i, row) {
        if (field_is(row, "variant", variant)) {
            snprintf(step.change, sizeof step.change, "%s", text_field(row, "label"));
            step.ns = json_number_value(json_object_get(row, "ns"));
        }
    }
    json_decref(rows);
    return step;
}

// 0 unless both have a time.
static double gain_over_first(const table *grid, size_t size, const table_entry *entry) {
    for (size_t column = 0; column < grid->column_count; column++)
        if (field_is(grid->columns[column].row, "variant", "step1") && entry->timed)
            return entry_at(grid, size, column)->time.median / entry->time.median;
    return 0;
}

static double published_gain(published_step step) {
    return step.ns > 0 ? published_for("step1").ns / step.ns : 0;
}

static void add_figure(json_t *line, int decimals, double figure, const char *unit) {
    if (figure > 0)
        add_text(line, "%.*f%s", decimals, figure, unit);
    else
        add_text(line, "%s", "");
}

static void add_sheets(const table *grid, json_t *part) {
    for (size_t size = 0; size < grid->size_count; size++) {
        json_t *lines =
            add_sheet(part, size_text(grid->sizes[size]).text,
                      "Speed-ups are over step 1. Published: Mark Harris, for 4M i32 on "
                      "an NVIDIA G80, with lock-step from step 5 on.",
                      false);
        add_header(lines, "step|stages|time|GB/s|speed-up|published|its speed-up");
        for (size_t column = 0; column < grid->column_count; column++) {
            const table_entry *entry = entry_at(grid, size, column);
            published_step step = published_for(text_field(grid->columns[column].row, "variant"));
            json_t *line = add_line(lines);
            add_text(line, "%s%s%s", grid->columns[column].label, step.ns > 0 ? ": " : "",
                     step.change);
            add_text(line, "%s", text_field(json_object_get(entry->row, "ran"), "stages"));
            add_text(line, "%s", time_text(entry).text);
            add_text(line, "%s", rate_text(entry).text);
            add_figure(line, 2, gain_over_first(grid, size, entry), "");
            add_figure(line, 3, step.ns / 1e6, " ms");
            add_figure(line, 2, published_gain(step), "");
        }
    }
}

static void add_bar(json_t *bars, const char *label, double gain, bool is_published) {
    json_array_append_new(
        bars, json_pack("[s, f, o, b]", label, gain, json_sprintf("%.2f", gain), is_published));
}

static json_t *bars_at(const table *grid, size_t size) {
    json_t *bars = json_array();
    for (size_t column = 0; column < grid->column_count; column++) {
        double gain = gain_over_first(grid, size, entry_at(grid, size, column));
        published_step step = published_for(text_field(grid->columns[column].row, "variant"));
        if (gain > 0)
            add_bar(bars, step.ns > 0 ? step.change : grid->columns[column].label, gain, false);
        if (gain > 0 && step.ns > 0)
            add_bar(bars, "", published_gain(step), true);
    }
    return bars;
}

static void add_figures(const table *grid, json_t *part) {
    for (size_t size = 0; size < grid->size_count; size++)
        draw_bars(part, grid, size_text(grid->sizes[size]).text, bars_at(grid, size),
                  "speed-up over step 1. Blue: this run. Orange: published for an NVIDIA G80");
}

const view ladder_view = {add_sheets, add_figures};
