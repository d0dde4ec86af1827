#include "harness/report/table.h"

#include "harness/base/support.h"

#include <math.h>
#include <string.h>

bool is_per_node(const json_t *row) { return field_is(row, "op", "rank"); }

bool is_loop(const json_t *row) { return field_is(row, "op", "loop"); }

double rate_of(const json_t *row, double nanoseconds) {
    if (is_per_node(row))
        return count_field(row, "n") ? nanoseconds / (double)count_field(row, "n") : 0;
    const json_t *work = json_object_get(json_object_get(row, "metrics"), "work");
    if (work)
        return json_number_value(work) / nanoseconds;
    sf_type type;
    if (is_loop(row) || sf_type_find(text_field(row, "type"), &type) != SF_OK)
        return 0;
    double inputs = field_is(row, "op", "dot") ? 2 : 1;
    return inputs * (double)count_field(row, "n") * (double)sf_type_bytes(type) / nanoseconds;
}

short_text rate_text(const table_entry *entry) {
    return entry->timed ? figure_text(entry->rate) : (short_text){""};
}

short_text time_text(const table_entry *entry) {
    if (entry->timed)
        return duration_text(entry->time.median);
    short_text status;
    snprintf(status.text, sizeof status.text, "%s",
             entry->row ? text_field(entry->row, "status") : "-");
    return status;
}

void find_rates(table *grid) {
    grid->rate_unit = is_per_node(grid->row) ? (short_text){"ns per node"} : (short_text){"GB/s"};
    grid->lowest_rate = INFINITY;
    for (size_t i = 0; i < grid->size_count * grid->column_count; i++) {
        const table_entry *entry = &grid->entries[i];
        const char *unit = text_field(json_object_get(entry->row, "metrics"), "work_unit");
        if (*unit && strcmp(unit, "B") != 0)
            snprintf(grid->rate_unit.text, sizeof grid->rate_unit.text, "G %.30s/s", unit);
        double ends[] = {entry->time.low, entry->time.high};
        for (size_t end = 0; entry->rate > 0 && end < SF_COUNT(ends); end++) {
            grid->lowest_rate = fmin(grid->lowest_rate, rate_of(entry->row, ends[end]));
            grid->highest_rate = fmax(grid->highest_rate, rate_of(entry->row, ends[end]));
        }
    }
    printable(grid->rate_unit.text);
}

void tables_align(table_set *sets, size_t count) {
    for (size_t pair = 0; pair < count * count; pair++) {
        const table_set *to = &sets[pair / count], *from = &sets[pair % count];
        for (table *grid = to->tables; grid < to->tables + to->count; grid++) {
            for (const table *other = from->tables; other < from->tables + from->count; other++) {
                if (strcmp(grid->id, other->id) == 0) {
                    grid->lowest_rate = fmin(grid->lowest_rate, other->lowest_rate);
                    grid->highest_rate = fmax(grid->highest_rate, other->highest_rate);
                }
            }
        }
    }
}

short_text percent_text(const table_entry *entry) {
    short_text text = {""};
    if (entry->percent_of_roof > 0)
        snprintf(text.text, sizeof text.text, "%.*f", entry->percent_of_roof < 10,
                 entry->percent_of_roof);
    return text;
}
