// docs/reports.md lists the keys.
#include "harness/report/formats/formats.h"

#include "harness/base/support.h"
#include "harness/report/formats/latex_text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static void begin_value(FILE *out, const char *part, const char *line, const char *column,
                        const char *figure) {
    const char *words[] = {part, line, column, figure};
    fputs("\\SetValue{", out);
    for (size_t i = 0; i < SF_COUNT(words) && words[i]; i++) {
        fputs(i ? "/" : "", out);
        for (const char *letter = words[i]; *letter; letter++)
            fputc(isalnum((unsigned char)*letter) || strchr("+@.", *letter) ? *letter : '-', out);
    }
    fputs("}{", out);
}

static void write_entry(FILE *out, const table *grid, size_t size, size_t column) {
    const table_entry *entry = entry_at(grid, size, column);
    short_text n = line_text(grid, size);
    const json_t *chosen = json_array_get(json_object_get(grid->header, "devices"), 0);
    const char *label = field_is(entry->row, "device", text_field(chosen, "id"))
                            ? text_field(entry->row, "variant")
                            : grid->columns[column].label;
    begin_value(out, grid->id, label, n.text, "time");
    write_latex_text(out, "", time_text(entry).text, "}\n");
    if (entry->rate > 0) {
        begin_value(out, grid->id, label, n.text, "rate");
        fprintf(out, "%s}\n", rate_text(entry).text);
    }
    if (entry->percent_of_roof > 0) {
        begin_value(out, grid->id, label, n.text, "roof");
        fprintf(out, "%s}\n", percent_text(entry).text);
    }
    json_t *numbers = entry->timed ? json_pack("{s:f}", "ns", entry->time.median) : json_object();
    json_t *metrics = json_object_get(entry->row, "metrics");
    json_object_update_missing(numbers, metrics);
    json_object_update_missing(numbers, json_object_get(metrics, "counts"));
    json_object_update_missing(numbers, json_object_get(metrics, "parts_ns"));
    json_object_update_missing(numbers,
                               json_object_get(json_object_get(entry->row, "ran"), "counts"));
    const char *name;
    json_t *number;
    json_object_foreach (numbers, name, number) {
        if (!json_is_number(number))
            continue;
        begin_value(out, grid->id, label, n.text, name);
        fprintf(out, "%.12g}\n", json_number_value(number));
    }
    json_decref(numbers);
}

static void write_sheet(FILE *out, const json_t *part, const json_t *sheet, bool with_cells) {
    const json_t *lines = json_object_get(sheet, "lines");
    char *name = slug_of(text_field(sheet, "heading"));
    begin_value(out, text_field(part, "id"), name, NULL, NULL);
    fputs("%\n", out);
    write_latex_tabulars(out, lines);
    fputs("}\n", out);
    for (size_t line = 1; with_cells && line < json_array_size(lines); line++) {
        for (size_t column = 1; column < column_count(lines); column++) {
            begin_value(out, text_field(part, "id"), name, cell_text(lines, line, 0),
                        cell_text(lines, 0, column));
            write_latex_text(out, "", cell_text(lines, line, column), "}\n");
        }
    }
    free(name);
}

void write_latex_values(FILE *out, const json_t *document, const table_set *set) {
    fputs("% Written by syncfold report. Define \\SetValue{key}{value}, then read this file.\n",
          out);
    size_t i, j;
    json_t *part, *sheet;
    json_array_foreach (document, i, part)
        json_array_foreach (json_object_get(part, "sheets"), j, sheet)
            write_sheet(out, part, sheet,
                        field_is(part, "id", RUN_PART) ||
                            json_is_false(json_object_get(sheet, "is_detail")));
    for (const table *grid = set->tables; grid < set->tables + set->count; grid++)
        for (size_t size = 0; size < grid->size_count; size++)
            for (size_t column = 0; column < grid->column_count; column++)
                if (entry_at(grid, size, column)->row)
                    write_entry(out, grid, size, column);
}
