#include "harness/report/parts.h"

#include "harness/base/support.h"
#include "harness/report/views/view.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void add_statistics(json_t *part, const table *grid) {
    json_t *lines = json_array();
    for (size_t size = 0; size < grid->size_count; size++) {
        for (size_t column = 0; column < grid->column_count; column++) {
            const table_entry *entry = entry_at(grid, size, column);
            if (!entry->timed)
                continue;
            json_t *line = add_line(lines);
            add_text(line, "%s at %s", grid->columns[column].label, line_text(grid, size).text);
            add_text(line, "%zu", entry->time.count);
            add_text(line, "%s", duration_text(entry->time.median).text);
            add_text(line, "%s", interval_text(entry->time, duration_text).text);
            add_text(line, "%s", duration_text(entry->time.mean).text);
            add_text(line, "%s",
                     entry->time.count > 1 ? duration_text(entry->time.deviation).text : "");
            add_text(line, "%zu", entry->time.outliers);
        }
    }
    if (json_array_size(lines)) {
        json_t *sheet = add_sheet(part, "Statistics",
                                  "An outlier lies more than 1.5 interquartile ranges beyond a "
                                  "quartile. None is left out.",
                                  true);
        add_header(sheet, "cell|samples|median|95% interval|mean|standard deviation|outliers");
        json_array_extend(sheet, lines);
    }
    json_decref(lines);
}

static const char *remark_on(const table_entry *entry) {
    const json_t *metrics = json_object_get(entry->row, "metrics");
    if (json_is_false(json_object_get(metrics, "device_time_agrees")))
        return "the device's clock disagrees with the wall clock, whose time stands";
    return entry->row && !entry->timed ? text_field(entry->row, "reason") : NULL;
}

// Cells with the same remark share a line.
static void add_remarks(json_t *part, const table *grid) {
    json_t *remarks = json_object();
    for (size_t column = 0; column < grid->column_count; column++) {
        for (size_t size = 0; size < grid->size_count; size++) {
            const table_entry *entry = entry_at(grid, size, column);
            if (!remark_on(entry))
                continue;
            char *remark =
                format_text("%s: %s", text_field(entry->row, "status"), remark_on(entry));
            if (!json_object_get(remarks, remark))
                json_object_set_new(remarks, remark, json_array());
            add_text(json_object_get(remarks, remark), "%s at %s", grid->columns[column].label,
                     line_text(grid, size).text);
            free(remark);
        }
    }
    const char *remark;
    json_t *cells;
    json_object_foreach (remarks, remark, cells) {
        const char *first = json_string_value(json_array_get(cells, 0));
        if (json_array_size(cells) > 1)
            add_text(json_object_get(part, "remarks"), "%s and %zu more, %s", first,
                     json_array_size(cells) - 1, remark);
        else
            add_text(json_object_get(part, "remarks"), "%s, %s", first, remark);
    }
    json_decref(remarks);
}

// That of the largest size. A row may name only a plain file of its own folder.
static void add_picture(json_t *part, const table *grid, const char *folder) {
    json_t *pictures = json_object_get(part, "pictures");
    for (size_t i = grid->size_count * grid->column_count; i-- > 0 && !json_array_size(pictures);) {
        const char *file = text_field(json_object_get(grid->entries[i].row, "metrics"), "picture");
        size_t stem = strspn(file, "abcdefghijklmnopqrstuvwxyz0123456789-");
        char *path = format_text("%s/%s", folder, file);
        if (stem && strcmp(file + stem, ".png") == 0 && access(path, R_OK) == 0)
            json_array_append_new(pictures,
                                  json_pack("{s:s%, s:s++, s:o}", "name", file, stem, "caption",
                                            grid->columns[i % grid->column_count].label, " at ",
                                            line_text(grid, i / grid->column_count).text, "path",
                                            json_string_nocheck(path)));
        free(path);
    }
}

void add_table_part(json_t *document, const table *grid, const char *folder) {
    char *subtitle = format_text("on %s", grid->devices);
    json_t *part = add_part(document, grid->id, grid->title, subtitle);
    free(subtitle);
    const view *form = view_of(grid);
    form->add_sheets(grid, part);
    if (form->add_figures)
        form->add_figures(grid, part);
    add_picture(part, grid, folder);
    add_statistics(part, grid);
    add_remarks(part, grid);
}
