// Heat maps of variants named DOWN+ACROSS: one for each device and size.
#include "harness/base/support.h"
#include "harness/report/formats/gnuplot.h"
#include "harness/report/views/view.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const table *grid;
    size_t size;
    const char *device;
    json_t *lines;   // from "DOWN" to its position
    json_t *across;  // from "ACROSS" to its position
    size_t *columns; // the table's, plus one, at each position of the map; 0 where there is none
    const table_entry *fastest; // on the map
    short_text subject;
} heat_map;

static size_t position_in(json_t *names, const char *name, size_t length) {
    if (!json_object_getn(names, name, length))
        json_object_setn_new(names, name, length,
                             json_integer((json_int_t)json_object_size(names)));
    return (size_t)json_integer_value(json_object_getn(names, name, length));
}

static heat_map open_map(const table *grid, size_t size, const char *device) {
    heat_map map = {grid, size, device, json_object(), .across = json_object()};
    for (int pass = 0; pass < 2; pass++) { // the first finds the extent
        free(map.columns);
        map.columns =
            allocate(json_object_size(map.lines) * json_object_size(map.across), sizeof(size_t));
        for (size_t column = 0; column < grid->column_count; column++) {
            const json_t *row = entry_at(grid, size, column)->row;
            const char *name = text_field(row, "variant");
            const char *last = strrchr(name, '+');
            if (!last || !field_is(row, "device", device))
                continue;
            size_t line = position_in(map.lines, name, (size_t)(last - name));
            size_t place = position_in(map.across, last + 1, strlen(last + 1));
            const table_entry *entry = entry_at(grid, size, column);
            if (pass)
                map.columns[line * json_object_size(map.across) + place] = column + 1;
            if (entry->timed && (!map.fastest || entry->time.median < map.fastest->time.median))
                map.fastest = entry;
        }
    }
    return map;
}

static void close_map(heat_map *map) {
    json_decref(map->lines);
    json_decref(map->across);
    free(map->columns);
}

static const table_entry *entry_on(const heat_map *map, const json_t *line, const json_t *place) {
    static const table_entry none;
    size_t column = map->columns[(size_t)json_integer_value(line) * json_object_size(map->across) +
                                 (size_t)json_integer_value(place)];
    return column ? entry_at(map->grid, map->size, column - 1) : &none;
}

static short_text brief_time_text(const table_entry *entry) {
    if (!entry->row)
        return (short_text){""};
    return field_is(entry->row, "status", "unsupported") ? (short_text){"-"} : time_text(entry);
}

static short_text error_text(const table_entry *entry) {
    const json_t *metrics = json_object_get(entry->row, "metrics");
    const json_t *repeated = json_object_get(metrics, "bits_repeated");
    bool promised =
        json_is_true(json_object_get(json_object_get(entry->row, "ran"), "bits_repeat"));
    const char *mark = json_is_false(repeated) ? " varied" : (promised || !repeated ? "" : " same");
    short_text text = brief_time_text(entry);
    if (entry->timed)
        snprintf(text.text, sizeof text.text, "%.2g%s",
                 json_number_value(json_object_get(metrics, "error")), mark);
    return text;
}

static bool is_of_stages(const table *grid) {
    return field_is(grid->row, "experiment", "strategies");
}

static void fill_sheet(const heat_map *map, short_text (*text_of)(const table_entry *),
                       json_t *lines) {
    const char *name, *grid_name;
    json_t *line, *place;
    json_t *header = add_line(lines);
    add_text(header, "%s", is_of_stages(map->grid) ? "load+group" : "block");
    json_object_foreach (map->across, grid_name, place)
        add_text(header, "%s", grid_name);
    json_object_foreach (map->lines, name, line) {
        json_t *texts = add_line(lines);
        add_text(texts, "%s", name);
        json_object_foreach (map->across, grid_name, place)
            add_text(texts, "%s", text_of(entry_on(map, line, place)).text);
    }
}

static void add_summary(const heat_map *map, json_t *lines) {
    for (size_t column = 0; column < map->grid->column_count; column++) {
        const table_entry *entry = entry_at(map->grid, map->size, column);
        const char *label = map->grid->columns[column].label;
        bool belongs =
            field_is(entry->row, "device", map->device) || field_is(entry->row, "device", "host");
        if (!belongs || (entry != map->fastest && strchr(label, '+')))
            continue;
        json_t *line = add_line(lines);
        add_text(line, "%s at %s", label, map->subject.text);
        add_text(line, "%s", time_text(entry).text);
        add_text(line, "%s", rate_text(entry).text);
        add_text(line, "%s", percent_text(entry).text);
        if (entry->timed && map->fastest)
            add_text(line, "%.2f", entry->time.median / map->fastest->time.median);
        if (entry->timed && map->fastest && entry != map->fastest)
            add_text(line, "%s",
                     entry->time.low <= map->fastest->time.high &&
                             entry->time.high >= map->fastest->time.low
                         ? "yes"
                         : "");
    }
}

static json_t *devices_on_maps(const table *grid) {
    json_t *devices = json_object();
    for (size_t column = 0; column < grid->column_count; column++)
        if (!field_is(grid->columns[column].row, "device", "host"))
            json_object_set_new(devices, text_field(grid->columns[column].row, "device"),
                                json_true());
    if (!json_object_size(devices))
        json_object_set_new(devices, "host", json_true());
    return devices;
}

static void for_each_map(const table *grid, void (*visit)(const heat_map *, json_t *),
                         json_t *target) {
    json_t *devices = devices_on_maps(grid);
    for (void *at = json_object_iter(devices); at; at = json_object_iter_next(devices, at)) {
        for (size_t size = 0; size < grid->size_count; size++) {
            heat_map map = open_map(grid, size, json_object_iter_key(at));
            snprintf(map.subject.text, sizeof map.subject.text,
                     json_object_size(devices) > 1 ? "%.20s on %.15s" : "%.20s%.0s",
                     size_text(grid->sizes[size]).text, map.device);
            visit(&map, target);
            close_map(&map);
        }
    }
    json_decref(devices);
}

static void add_map_sheets(const heat_map *map, json_t *part) {
    if (!json_object_size(map->lines))
        return;
    char *times = format_text("Median time at %s", map->subject.text);
    char *errors = format_text("Error and bits at %s", map->subject.text);
    fill_sheet(map, brief_time_text,
               add_sheet(part, times, "A dash: the device cannot run it.", false));
    if (is_of_stages(map->grid))
        fill_sheet(map, error_text,
                   add_sheet(part, errors,
                             "The largest absolute error. With no mark, the bits are promised to "
                             "repeat, and did. The others ran 8 times: same, or varied.",
                             true));
    free(times);
    free(errors);
}

static void add_sheets(const table *grid, json_t *part) {
    json_t *lines = add_sheet(
        part, "The fastest on each map",
        "The best of many noisy medians is partly luck; in a tie the 95% intervals overlap.",
        false);
    add_header(lines, "cell|time|GB/s|% of roof|ratio|tie");
    for_each_map(grid, add_summary, lines);
    for_each_map(grid, add_map_sheets, part);
}

static void write_tics(FILE *script, const char *axis, json_t *names) {
    const char *name;
    json_t *position;
    fprintf(script, "set %stics (", axis);
    json_object_foreach (names, name, position) {
        fputs(json_integer_value(position) ? ", " : "", script);
        write_tic_label(script, name);
        fprintf(script, " %lld", json_integer_value(position));
    }
    fputs(") scale 0\n", script);
}

// Returns the ratio to the fastest, or 0.
static double write_tile(FILE *script, const heat_map *map, const json_t *line,
                         const json_t *place) {
    const table_entry *entry = entry_on(map, line, place);
    double ratio = entry->timed ? entry->time.median / map->fastest->time.median : 0;
    double across = json_number_value(place);
    double down = json_number_value(line);
    if (entry->timed)
        fprintf(
            script,
            "set object rect from %g, %g to %g, %g fc palette cb %g fs solid border lc 'white'\n",
            across - 0.5, down - 0.5, across + 0.5, down + 0.5, ratio);
    char *text = entry->timed ? format_text("%s%.*f%s",
                                            entry->time.low <= map->fastest->time.high ? "=" : "",
                                            ratio < 10 ? 2 : 0, ratio,
                                            strstr(error_text(entry).text, "varied") ? "*" : "")
                              : format_text("%s", brief_time_text(entry).text);
    fputs("set label ", script);
    write_string(script, text);
    fprintf(script, " at %g, %g center front\n", across, down);
    free(text);
    return ratio;
}

static void add_map_figure(const heat_map *map, json_t *part) {
    if (!map->fastest)
        return;
    size_t height = json_object_size(map->lines);
    size_t width = json_object_size(map->across);
    figure_draft draft;
    begin_figure(&draft, part, map->grid, map->subject.text, 320 + 88 * (width > 7 ? width : 7),
                 170 + 28 * height);
    FILE *script = draft.script;
    write_tics(script, "x", map->across);
    write_tics(script, "y", map->lines);
    double slowest = 2;
    const char *name, *grid_name;
    json_t *line, *place;
    json_object_foreach (map->lines, name, line)
        json_object_foreach (map->across, grid_name, place)
            slowest = fmax(slowest, write_tile(script, map, line, place));
    fprintf(script,
            "set palette defined (0 '#ffffe5', 1 '#fec44f', 2 '#e0681f')\nset cbrange [1:%g]\n"
            "%sunset key\n"
            "set xlabel 'time over the fastest, %s; = a tie with it%s'\n"
            "plot [-0.5:%g] [%g:-0.5] '+' using (-9):(-9):(1) with points palette\n",
            slowest, slowest > 10 ? "set logscale cb\n" : "", time_text(map->fastest).text,
            is_of_stages(map->grid) ? "; * the bits varied; - cannot run here" : "",
            (double)width - 0.5, (double)height - 0.5);
    end_figure(&draft);
}

static void add_figures(const table *grid, json_t *part) {
    for_each_map(grid, add_map_figure, part);
}

const view heat_map_view = {add_sheets, add_figures};
