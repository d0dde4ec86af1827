// Each variant against the serial loop, here and in the source.
#include "harness/base/support.h"
#include "harness/report/claims/claims.h"
#include "harness/report/claims/published.h"
#include "harness/report/views/ordinary.h"
#include "sync/hazards.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const table *grid;
    size_t serial;  // its column
    size_t ends[2]; // the smallest and the largest size at which it has a time
} baseline;

static bool find_baseline(const table *grid, baseline *base) {
    *base = (baseline){.grid = grid};
    while (base->serial < grid->column_count &&
           !field_is(grid->columns[base->serial].row, "variant", "serial"))
        base->serial++;
    bool found = false;
    for (size_t size = 0; base->serial < grid->column_count && size < grid->size_count; size++) {
        if (!entry_at(grid, size, base->serial)->timed)
            continue;
        base->ends[0] = found ? base->ends[0] : size;
        base->ends[1] = size;
        found = true;
    }
    return found;
}

// The size from which it is surely ahead at every size that both were timed at.
static short_text break_even_text(const baseline *base, size_t column) {
    short_text text = {"-"};
    for (size_t size = base->grid->size_count; size-- > 0;) {
        const table_entry *serial = entry_at(base->grid, size, base->serial);
        const table_entry *entry = entry_at(base->grid, size, column);
        if (!serial->timed || !entry->timed)
            continue;
        summary gain = ratio_of(serial->time, entry->time);
        if (!gain.has_interval && gain.median > 1 && !is_surely_above_one(gain))
            continue; // one sample neither shows it nor speaks against it
        if (!is_surely_above_one(gain))
            break;
        text = line_text(base->grid, size);
    }
    return text;
}

static int faster_first(const void *left, const void *right, void *context) {
    const baseline *base = context;
    size_t columns[] = {*(const size_t *)left, *(const size_t *)right};
    double times[2];
    for (int i = 0; i < 2; i++) {
        const table_entry *entry = entry_at(base->grid, base->ends[1], columns[i]);
        bool is_ranked = entry->timed && !sf_is_unsafe(text_field(entry->row, "variant"));
        times[i] = is_ranked ? entry->time.median : INFINITY;
    }
    if (times[0] == times[1])
        return columns[0] < columns[1] ? -1 : 1;
    return times[0] < times[1] ? -1 : 1;
}

static void add_variant(const baseline *base, size_t column, json_t *line) {
    add_text(line, "%s", base->grid->columns[column].label);
    add_text(line, "%s", text_field(base->grid->columns[column].row, "device"));
    for (size_t end = base->ends[0] == base->ends[1]; end < 2; end++) {
        const table_entry *entry = entry_at(base->grid, base->ends[end], column);
        double serial_ns = entry_at(base->grid, base->ends[end], base->serial)->time.median;
        add_text(line, "%s", time_text(entry).text);
        add_text(line, "%s", entry->timed ? figure_text(serial_ns / entry->time.median).text : "");
    }
    add_text(line, "%s", break_even_text(base, column).text);
}

void add_speed_up_sheet(const table *grid, json_t *part) {
    baseline base;
    if (!find_baseline(grid, &base))
        return;
    const json_t *metrics =
        json_object_get(entry_at(grid, base.ends[1], base.serial)->row, "metrics");
    json_t *lines = add_sheet(part, "Against the serial loop",
                              "Fastest first. From the break-even size on, a variant is ahead by "
                              "more than the 95% interval.",
                              !json_object_get(metrics, "work"));
    add_header(lines, "variant|device");
    json_t *header = json_array_get(lines, 0);
    for (size_t end = base.ends[0] == base.ends[1]; end < 2; end++) {
        add_text(header, "time at %s", line_text(grid, base.ends[end]).text);
        add_text(header, "speed-up at %s", line_text(grid, base.ends[end]).text);
    }
    add_text(header, "%s", "break-even");
    size_t *order = allocate(grid->column_count, sizeof *order);
    for (size_t column = 0; column < grid->column_count; column++)
        order[column] = column;
    qsort_r(order, grid->column_count, sizeof *order, faster_first, &base);
    for (size_t i = 0; i < grid->column_count; i++)
        if (!grid->columns[order[i]].is_roof)
            add_variant(&base, order[i], add_line(lines));
    free(order);
}

static bool reproduces_a_source(const json_t *row) {
    const claim *finding;
    for (size_t i = 0; (finding = claim_at(i)); i++)
        if (field_is(row, "experiment", finding->experiment) && field_is(row, "op", finding->op) &&
            field_is(row, "type", finding->type) && field_is(row, "timing", finding->timing))
            return true;
    return false;
}

static double published_serial_ns(const json_t *rows, uint64_t n) {
    size_t i;
    json_t *row;
    json_array_foreach (rows, i, row)
        if (field_is(row, "variant", "serial") && count_field(row, "n") == n)
            return json_number_value(json_object_get(row, "ns"));
    return 0;
}

void add_published_sheet(const table *grid, json_t *part) {
    json_t *rows = published_rows(text_field(grid->row, "experiment"));
    if (json_array_size(rows) && reproduces_a_source(grid->row)) {
        json_t *lines = add_sheet(part, "Published",
                                  "Others' measurements, on their hardware. results/published "
                                  "names the sources.",
                                  true);
        add_header(lines, "what ran|device|time|speed-up");
        size_t i;
        json_t *row;
        json_array_foreach (rows, i, row) {
            double ns = json_number_value(json_object_get(row, "ns"));
            json_t *line = add_line(lines);
            add_text(line, "%s at %s", text_field(row, "label"),
                     size_text(count_field(row, "n")).text);
            add_text(line, "%s", text_field(row, "device"));
            add_text(line, "%s", duration_text(ns).text);
            add_text(line, "%s",
                     figure_text(published_serial_ns(rows, count_field(row, "n")) / ns).text);
        }
    }
    json_decref(rows);
}
