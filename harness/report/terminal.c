#include "harness/report/formats.h"

#include "harness/support.h"

#include <string.h>

short_text rate_text(const table_entry *entry) {
    short_text label = {""};
    if (entry->timed)
        snprintf(label.text, sizeof label.text, "%.*f", (entry->rate < 10) + (entry->rate < 100),
                 entry->rate);
    return label;
}

short_text time_text(const table_entry *entry) {
    if (entry->timed)
        return duration_text(entry->time.median);
    short_text status;
    snprintf(status.text, sizeof status.text, "%s",
             entry->row ? text_field(entry->row, "status") : "-");
    printable(status.text);
    return status;
}

static short_text figure_text(const table_entry *entry) {
    return entry->rate > 0 && is_per_node(entry->row) ? rate_text(entry) : time_text(entry);
}

static int column_width(const table *grid, size_t column) {
    size_t width = strlen(grid->columns[column].label);
    for (size_t size = 0; size < grid->size_count; size++) {
        size_t length = strlen(figure_text(entry_at(grid, size, column)).text);
        width = length > width ? length : width;
    }
    return (int)width;
}

static void write_table(FILE *out, const table *grid) {
    static const char marks[] = {[PLACE_BEHIND] = ' ', [PLACE_WINNER] = '*', [PLACE_TIED] = '='};
    int size_width = (int)strlen("size");
    for (size_t size = 0; size < grid->size_count; size++) {
        int length = (int)strlen(size_text(grid->sizes[size]).text);
        size_width = length > size_width ? length : size_width;
    }
    fprintf(out, "%s%s\non %s\n%*s", grid->title, is_per_node(grid->row) ? " (ns per node)" : "",
            grid->devices, size_width, "size");
    for (size_t column = 0; column < grid->column_count; column++)
        fprintf(out, " %*s ", column_width(grid, column), grid->columns[column].label);
    for (size_t size = 0; size < grid->size_count; size++) {
        fprintf(out, "\n%*s", size_width, size_text(grid->sizes[size]).text);
        for (size_t column = 0; column < grid->column_count; column++) {
            const table_entry *entry = entry_at(grid, size, column);
            fprintf(out, " %*s%c", column_width(grid, column), figure_text(entry).text,
                    marks[entry->place]);
        }
    }
    fputs("\n\n", out);
}

void write_terminal(FILE *out, const table_set *set) {
    for (size_t i = 0; i < set->count; i++)
        write_table(out, &set->tables[i]);
    fputs("Median times. * fastest; = tied for fastest, as the 95% intervals overlap.\n"
          "roof: only reading the input; for ranks, one independent jump per node.\n",
          out);
}
