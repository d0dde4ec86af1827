// Sizes down, variants across.
#include "harness/report/views/ordinary.h"

#include "harness/base/support.h"
#include "harness/report/views/view.h"

#include <stdlib.h>
#include <string.h>

static short_text count_text(const table_entry *entry, const char *object, const char *name) {
    short_text text;
    snprintf(text.text, sizeof text.text, "%.0llu",
             (unsigned long long)count_field(json_object_get(entry->row, object), name));
    return text;
}

static short_text passes_text(const table_entry *entry) {
    return count_text(entry, "ran", "passes");
}

static short_text rounds_text(const table_entry *entry) {
    return count_text(entry, "metrics", "rounds");
}

static short_text per_node_text(const table_entry *entry, const char *metric) {
    short_text text = {""};
    double total = (double)count_field(json_object_get(entry->row, "metrics"), metric);
    if (total > 0 && count_field(entry->row, "n"))
        snprintf(text.text, sizeof text.text, "%.2f", total / (double)count_field(entry->row, "n"));
    return text;
}

static short_text jumps_text(const table_entry *entry) { return per_node_text(entry, "jumps"); }

static short_text memory_text(const table_entry *entry) { return per_node_text(entry, "bytes"); }

static short_text rate_or_status(const table_entry *entry) {
    return entry->rate > 0 ? rate_text(entry) : time_text(entry);
}

// The main sheet marks the fastest. A sheet that would be empty is left out.
static void add_grid(const table *grid, json_t *part, const char *heading,
                     short_text (*text_of)(const table_entry *), bool is_main) {
    bool is_empty = true;
    for (size_t i = 0; i < grid->size_count * grid->column_count; i++)
        is_empty &= !*text_of(&grid->entries[i]).text;
    if (is_empty)
        return;
    json_t *lines = add_sheet(part, heading, "", !is_main);
    add_header(lines, "size");
    for (size_t column = 0; column < grid->column_count; column++)
        add_text(json_array_get(lines, 0), "%s", grid->columns[column].label);
    for (size_t size = 0; size < grid->size_count; size++) {
        json_t *line = add_line(lines);
        add_text(line, "%s", line_text(grid, size).text);
        for (size_t column = 0; column < grid->column_count; column++) {
            const table_entry *entry = entry_at(grid, size, column);
            add_placed(line, text_of(entry).text, is_main ? entry->place : PLACE_BEHIND);
        }
    }
}

// A row that is wrong has no metrics, so what it counted is in `ran`.
static json_t *details_of(const table_entry *entry, const char *name) {
    json_t *details = json_object_get(json_object_get(entry->row, "metrics"), name);
    return details ? details : json_object_get(json_object_get(entry->row, "ran"), name);
}

// With its share of all the parts. Compiling is in no sample, and so has none.
static short_text part_text(json_t *parts, const char *name) {
    short_text text = {""};
    double ns = json_number_value(json_object_get(parts, name));
    double total = -json_number_value(json_object_get(parts, "compile"));
    for (void *at = json_object_iter(parts); at; at = json_object_iter_next(parts, at))
        total += json_number_value(json_object_iter_value(at));
    if (strcmp(name, "compile") != 0 && json_object_get(parts, name) && total > 0)
        snprintf(text.text, sizeof text.text, "%.20s (%.0f%%)", duration_text(ns).text,
                 100 * ns / total);
    else if (ns > 0)
        text = duration_text(ns);
    return text;
}

static void add_details(const table *grid, json_t *part, const char *heading, const char *name,
                        bool are_times) {
    json_t *all = json_object();
    for (size_t i = 0; i < grid->size_count * grid->column_count; i++)
        json_object_update(all, details_of(&grid->entries[i], name));
    json_t *lines =
        json_object_size(all)
            ? add_sheet(part, heading, "", !are_times && json_object_get(all, "launches"))
            : NULL;
    for (size_t i = 0; lines && i < grid->size_count * grid->column_count; i++) {
        size_t column = i / grid->size_count, size = i % grid->size_count;
        json_t *details = details_of(entry_at(grid, size, column), name);
        if (!details)
            continue;
        bool is_first = json_array_size(lines) == 0;
        if (is_first)
            add_header(lines, "cell");
        json_t *line = add_line(lines);
        add_text(line, "%s at %s", grid->columns[column].label, line_text(grid, size).text);
        for (void *at = json_object_iter(all); at; at = json_object_iter_next(all, at)) {
            const json_t *figure = json_object_get(details, json_object_iter_key(at));
            if (is_first)
                add_text(json_array_get(lines, 0), "%s", json_object_iter_key(at));
            if (figure && !are_times)
                add_text(line, "%.0f", json_number_value(figure));
            else
                add_text(line, "%s", part_text(details, json_object_iter_key(at)).text);
        }
    }
    json_decref(all);
}

static void add_what_ran(const table *grid, json_t *part) {
    size_t largest = grid->size_count - 1;
    char *heading = format_text("What ran at %s", line_text(grid, largest).text);
    json_t *lines = add_sheet(part, heading, "", true);
    free(heading);
    add_header(lines, "variant|device|code|lanes|group size|groups");
    for (size_t column = 0; column < grid->column_count; column++) {
        const table_entry *entry = entry_at(grid, largest, column);
        const json_t *ran = json_object_get(entry->row, "ran");
        const char *code = is_per_node(grid->row) ? "method" : "stages";
        json_t *line = add_line(lines);
        add_text(line, "%s", grid->columns[column].label);
        add_text(line, "%s", text_field(grid->columns[column].row, "device"));
        add_text(line, "%s", text_field(ran, json_object_get(ran, "library") ? "library" : code));
        add_text(line, "%s", text_field(ran, "lanes"));
        add_text(line, "%s", count_text(entry, "ran", "group_size").text);
        add_text(line, "%s", count_text(entry, "ran", "groups").text);
    }
}

static void add_sheets(const table *grid, json_t *part) {
    bool per_node = is_per_node(grid->row);
    add_grid(grid, part, "Median time", time_text, !per_node);
    add_grid(grid, part, grid->rate_unit.text, per_node ? rate_or_status : rate_text, per_node);
    add_grid(grid, part, "% of roof", percent_text, false);
    if (per_node) {
        add_grid(grid, part, "Rounds", rounds_text, false);
        add_grid(grid, part, "Jumps per node", jumps_text, false);
        add_grid(grid, part, "Bytes per node, with input and output", memory_text, false);
    } else {
        add_grid(grid, part, "Passes", passes_text, false);
    }
    add_speed_up_sheet(grid, part);
    add_published_sheet(grid, part);
    add_details(grid, part, "Where the time goes", "parts_ns", true);
    add_details(grid, part, "Counts", "counts", false);
    add_what_ran(grid, part);
}

const view ordinary_view = {add_sheets, add_rates_figure};
