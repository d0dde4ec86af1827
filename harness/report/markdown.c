#include "harness/report/formats.h"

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

static void write_remarks(FILE *out, const table *grid) {
    const char *heading = "\n### Remarks\n\n";
    for (size_t column = 0; column < grid->column_count; column++) {
        for (size_t size = 0; size < grid->size_count; size++) {
            const table_entry *entry = entry_at(grid, size, column);
            const char *remark = remark_on(entry);
            if (!remark)
                continue;
            char *line = format_text("%s at %s, %s: %s", grid->columns[column].label,
                                     size_text(grid->sizes[size]).text,
                                     text_field(entry->row, "status"), remark);
            fprintf(out, "%s- ", heading);
            write_escaped(out, line);
            fputc('\n', out);
            free(line);
            heading = "";
        }
    }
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
        char *figure = figure_name(grid);
        if (figure && with_figures)
            fprintf(out, "\n![%s against size](%s)\n", rate_unit(grid->row), figure);
        free(figure);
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
        write_remarks(out, grid);
    }
}
