#include "harness/report/table.h"

#include "harness/base/support.h"
#include "harness/data/rows.h"
#include "harness/experiments/experiment.h"
#include "harness/report/table_names.h"
#include "sync/hazards.h"

#include <stdlib.h>
#include <string.h>

const json_t *condition_of(const json_t *row) {
    return json_object_get(json_object_get(row, "params"), CONDITION_PARAMETER);
}

// The lines of a table are its sizes, or else the conditions of one size.
static uint64_t line_of(const json_t *row) {
    return (uint64_t)json_integer_value(condition_of(row) ? condition_of(row)
                                                          : json_object_get(row, "n"));
}

static bool share_table(const json_t *one, const json_t *other) {
    if (field_is(one, "experiment", "hazards")) // of sums and of ranks
        return field_is(other, "experiment", "hazards");
    return condition_of(one) && condition_of(other) ? same_but_params(one, other)
                                                    : same_table(one, other);
}

static size_t size_position(const table *grid, uint64_t n) {
    size_t position = 0;
    while (position < grid->size_count && grid->sizes[position] < n)
        position++;
    return position;
}

static size_t column_position(const table *grid, const json_t *row) {
    size_t position = 0;
    while (position < grid->column_count && !same_column(grid->columns[position].row, row))
        position++;
    return position;
}

static void add_size(table *grid, uint64_t n) {
    size_t position = size_position(grid, n);
    if (position < grid->size_count && grid->sizes[position] == n)
        return;
    memmove(&grid->sizes[position + 1], &grid->sizes[position],
            (grid->size_count++ - position) * sizeof n);
    grid->sizes[position] = n;
}

static void add_columns_named(table *grid, const json_t *rows, const char *name, bool on_host) {
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        bool matches =
            !name || (field_is(row, "variant", name) && field_is(row, "device", "host") == on_host);
        if (matches && column_position(grid, row) == grid->column_count)
            grid->columns[grid->column_count++] =
                (table_column){row, .is_roof = field_is(row, "variant", ROOF_VARIANT)};
    }
}

// In the order that the run's header gives, and then any that it does not list.
static void add_columns(table *grid, const json_t *rows, const json_t *order) {
    for (size_t rank = 0; rank <= json_array_size(order); rank++)
        for (int on_host = 0; on_host < 2; on_host++)
            add_columns_named(grid, rows, json_string_value(json_array_get(order, rank)), on_host);
}

static table_entry entry_from(const json_t *row) {
    table_entry entry = {row, .timed = field_is(row, "status", "ok")};
    if (!entry.timed)
        return entry;
    entry.time = summarize_row(row);
    entry.rate = rate_of(row, entry.time.median);
    return entry;
}

// A device with no roof of its own is a CPU, and has the host's.
static const table_entry *roof_for(const table *grid, size_t size, const json_t *row) {
    const table_entry *roof = NULL;
    for (size_t column = 0; column < grid->column_count; column++) {
        const table_column *candidate = &grid->columns[column];
        if (candidate->is_roof && field_is(candidate->row, "device", text_field(row, "device")))
            return entry_at(grid, size, column);
        if (candidate->is_roof && field_is(candidate->row, "device", "host"))
            roof = entry_at(grid, size, column);
    }
    return roof;
}

static bool competes(const table_column *column) {
    return !column->is_roof && !sf_is_unsafe(text_field(column->row, "variant")) &&
           !field_is(column->row, "experiment", "hazards") &&
           !field_is(column->row, "experiment", "allocator");
}

static void rank_line(const table *grid, size_t size) {
    table_entry *winner = NULL;
    for (size_t column = 0; column < grid->column_count; column++) {
        table_entry *entry = entry_at(grid, size, column);
        if (!entry->timed)
            continue;
        const table_entry *roof = roof_for(grid, size, entry->row);
        if (roof && roof->timed)
            entry->percent_of_roof = 100 * roof->time.median / entry->time.median;
        if (competes(&grid->columns[column]) &&
            (!winner || entry->time.median < winner->time.median))
            winner = entry;
    }
    if (!winner)
        return;
    winner->place = PLACE_WINNER;
    for (size_t column = 0; column < grid->column_count; column++) {
        table_entry *entry = entry_at(grid, size, column);
        if (entry != winner && entry->timed && competes(&grid->columns[column]) &&
            entry->time.low <= winner->time.high)
            entry->place = winner->place = PLACE_TIED;
    }
}

static table table_from(const run_record *run, const json_t *first_row) {
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(run->rows); i++)
        if (share_table(json_array_get(run->rows, i), first_row))
            json_array_append(rows, json_array_get(run->rows, i));
    size_t count = json_array_size(rows);
    table grid = {first_row, run->header, .sizes = allocate(count, sizeof(uint64_t)),
                  .columns = allocate(count, sizeof(table_column))};
    for (size_t i = 0; i < count; i++)
        add_size(&grid, line_of(json_array_get(rows, i)));
    add_columns(&grid, rows,
                json_object_get(json_object_get(run->header, "columns"),
                                text_field(first_row, "experiment")));
    name_table(&grid);

    grid.entries = allocate(grid.size_count * grid.column_count, sizeof(table_entry));
    for (size_t i = 0; i < count; i++) {
        const json_t *row = json_array_get(rows, i);
        *entry_at(&grid, size_position(&grid, line_of(row)), column_position(&grid, row)) =
            entry_from(row);
    }
    for (size_t size = 0; size < grid.size_count; size++)
        if (!is_loop(first_row))
            rank_line(&grid, size);
    find_rates(&grid);
    json_decref(rows);
    return grid;
}

table_set tables_from(const run_record *run) {
    table_set set = {.tables = allocate(json_array_size(run->rows), sizeof(table))};
    for (size_t i = 0; i < json_array_size(run->rows); i++) {
        const json_t *row = json_array_get(run->rows, i);
        size_t known = 0;
        while (known < set.count && !share_table(set.tables[known].row, row))
            known++;
        if (known == set.count)
            set.tables[set.count++] = table_from(run, row);
    }
    return set;
}

void tables_release(table_set *set) {
    for (size_t i = 0; i < set->count; i++) {
        table *grid = &set->tables[i];
        for (size_t column = 0; column < grid->column_count; column++)
            free(grid->columns[column].label);
        free(grid->id);
        free(grid->title);
        free(grid->devices);
        free(grid->sizes);
        free(grid->columns);
        free(grid->entries);
    }
    free(set->tables);
}
