#include "harness/report/formats.h"

#include "harness/report/view.h"
#include "harness/support.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static void write_escaped(FILE *out, const char *text) {
    for (; *text; text++) {
        if (strchr("\\`*_[]<>|&#~$", *text))
            fputc('\\', out);
        fputc(iscntrl((unsigned char)*text) ? ' ' : *text, out);
    }
}

static void write_time(FILE *out, const table_entry *entry) {
    const char *emphasis = entry->place == PLACE_BEHIND ? "" : "**";
    fputs(emphasis, out);
    write_escaped(out, time_text(entry).text);
    fprintf(out, "%s%s", emphasis, entry->place == PLACE_TIED ? " =" : "");
}

static void write_rate(FILE *out, const table_entry *entry) { fputs(rate_text(entry).text, out); }

static void write_percent(FILE *out, const table_entry *entry) {
    if (entry->percent_of_roof > 0)
        fprintf(out, "%.*f", entry->percent_of_roof < 10, entry->percent_of_roof);
}

static void write_count(FILE *out, const table_entry *entry, const char *object, const char *name) {
    uint64_t count = count_field(json_object_get(entry->row, object), name);
    if (count)
        fprintf(out, "%llu", (unsigned long long)count);
}

static void write_passes(FILE *out, const table_entry *entry) {
    write_count(out, entry, "ran", "passes");
}

static void write_rounds(FILE *out, const table_entry *entry) {
    write_count(out, entry, "metrics", "rounds");
}

static void write_per_node(FILE *out, const table_entry *entry, const char *metric) {
    double total = (double)count_field(json_object_get(entry->row, "metrics"), metric);
    if (total > 0 && count_field(entry->row, "n"))
        fprintf(out, "%.2f", total / (double)count_field(entry->row, "n"));
}

static void write_jumps(FILE *out, const table_entry *entry) {
    write_per_node(out, entry, "jumps");
}

static void write_bytes(FILE *out, const table_entry *entry) {
    write_per_node(out, entry, "bytes");
}

static void write_grid(FILE *out, const table *grid, const char *heading,
                       void (*write_entry)(FILE *, const table_entry *)) {
    fprintf(out, "\n### %s\n\n| size |", heading);
    for (size_t column = 0; column < grid->column_count; column++) {
        fputc(' ', out);
        write_escaped(out, grid->columns[column].label);
        fputs(" |", out);
    }
    fputs("\n|", out);
    for (size_t column = 0; column <= grid->column_count; column++)
        fputs("--:|", out);
    for (size_t size = 0; size < grid->size_count; size++) {
        fprintf(out, "\n| %s |", size_text(grid->sizes[size]).text);
        for (size_t column = 0; column < grid->column_count; column++) {
            fputc(' ', out);
            write_entry(out, entry_at(grid, size, column));
            fputs(" |", out);
        }
    }
    fputc('\n', out);
}

static void write_what_ran(FILE *out, const table *grid) {
    size_t largest = grid->size_count - 1;
    fprintf(out,
            "\n### What ran at %s\n\n| variant | device | code | lanes | group size | groups |\n"
            "|---|---|---|---|--:|--:|\n",
            size_text(grid->sizes[largest]).text);
    for (size_t column = 0; column < grid->column_count; column++) {
        const json_t *ran = json_object_get(entry_at(grid, largest, column)->row, "ran");
        const char *code = text_field(ran, is_per_node(grid->row) ? "method" : "stages");
        if (json_object_get(ran, "library"))
            code = text_field(ran, "library");
        const char *texts[] = {grid->columns[column].label,
                               text_field(grid->columns[column].row, "device"), code,
                               text_field(ran, "lanes")};
        for (size_t i = 0; i < SF_COUNT(texts); i++) {
            fputs("| ", out);
            write_escaped(out, texts[i]);
            fputc(' ', out);
        }
        fprintf(out, "| %.0llu | %.0llu |\n", (unsigned long long)count_field(ran, "group_size"),
                (unsigned long long)count_field(ran, "groups"));
    }
}

static const char *remark_on(const table_entry *entry) {
    const json_t *metrics = json_object_get(entry->row, "metrics");
    if (json_is_false(json_object_get(metrics, "device_time_agrees")))
        return "the device's clock disagrees with the wall clock, whose time stands";
    return entry->row && !entry->timed ? text_field(entry->row, "reason") : NULL;
}

// Cells with the same remark share a line.
static void write_remarks(FILE *out, const table *grid) {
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
                     size_text(grid->sizes[size]).text);
            free(remark);
        }
    }
    fputs(json_object_size(remarks) ? "\n### Remarks\n\n" : "", out);
    const char *remark;
    json_t *cells;
    json_object_foreach (remarks, remark, cells) {
        fputs("- ", out);
        write_escaped(out, json_string_value(json_array_get(cells, 0)));
        if (json_array_size(cells) > 1)
            fprintf(out, " and %zu more", json_array_size(cells) - 1);
        fputs(", ", out);
        write_escaped(out, remark);
        fputc('\n', out);
    }
    json_decref(remarks);
}

static void write_sheet(FILE *out, const json_t *sheet) {
    const json_t *lines = json_object_get(sheet, "lines");
    fprintf(out, "\n### %s\n\n", text_field(sheet, "heading"));
    write_escaped(out, text_field(sheet, "legend"));
    fputs("\n\n", out);
    for (size_t line = 0; line < json_array_size(lines); line++) {
        const json_t *texts = json_array_get(lines, line);
        for (size_t i = 0; i < json_array_size(texts); i++) {
            fputs("| ", out);
            write_escaped(out, json_string_value(json_array_get(texts, i)));
            fputc(' ', out);
        }
        fputs("|\n", out);
        for (size_t i = 0; line == 0 && i <= json_array_size(texts); i++)
            fputs(i == json_array_size(texts) ? "|\n" : (i ? "|--:" : "|---"), out);
    }
}

static void write_sheets(FILE *out, const table *grid) {
    json_t *sheets = sheets_of(grid);
    for (size_t i = 0; i < json_array_size(sheets); i++)
        write_sheet(out, json_array_get(sheets, i));
    json_decref(sheets);
}

static void write_grids(FILE *out, const table *grid) {
    write_grid(out, grid, "Median time", write_time);
    write_grid(out, grid, rate_unit(grid->row), write_rate);
    write_grid(out, grid, "% of roof", write_percent);
    if (is_per_node(grid->row)) {
        write_grid(out, grid, "Rounds", write_rounds);
        write_grid(out, grid, "Jumps per node", write_jumps);
        write_grid(out, grid, "Bytes per node, with input and output", write_bytes);
    } else {
        write_grid(out, grid, "Passes", write_passes);
    }
    write_what_ran(out, grid);
}

static void write_fact(FILE *out, const char *name, const char *text) {
    fprintf(out, "- %s: ", name);
    write_escaped(out, text);
    fputc('\n', out);
}

static void write_preamble(FILE *out, const run_record *run, const table_set *set) {
    fputs("# syncfold run\n\n", out);
    if (set->count)
        write_fact(out, "Device", set->tables[0].devices);
    const json_t *device = json_array_get(json_object_get(run->header, "devices"), 0);
    if (json_object_get(device, "tuning"))
        write_fact(out, "Tuning", "auto used the stored one, which run.json holds");
    write_fact(out, "Host", text_field(json_object_get(run->header, "topology"), "hwloc"));
    write_fact(out, "Started", text_field(run->header, "started"));
    write_fact(out, "Commit", text_field(run->header, "commit"));
    write_fact(out, "Command", text_field(run->header, "command"));
    write_fact(out, "State", run_is_finished(run) ? "finished" : "unfinished");
    fputs("\nEvery time belongs to a checked result. The fastest is bold, and = marks a tie: the "
          "95% intervals\noverlap. `roof` is the time to read the resident input and do nothing "
          "else, or for ranks\nto make one independent jump per node.\n",
          out);
}

void write_markdown(FILE *out, const run_record *run, const table_set *set, bool with_figures) {
    write_preamble(out, run, set);
    for (size_t i = 0; i < set->count; i++) {
        const table *grid = &set->tables[i];
        fputs("\n## ", out);
        write_escaped(out, grid->title);
        fputc('\n', out);
        json_t *figures = with_figures ? figures_of(grid) : NULL;
        for (void *figure = json_object_iter(figures); figure;
             figure = json_object_iter_next(figures, figure))
            fprintf(out, "\n![%s](%s)\n",
                    view_of(grid) ? "the table below, drawn" : "the rate against the size",
                    json_object_iter_key(figure));
        json_decref(figures);
        (view_of(grid) ? write_sheets : write_grids)(out, grid);
        write_remarks(out, grid);
    }
}
