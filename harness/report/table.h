// A run's rows, arranged as tables: sizes down, variants across.
#pragma once

#include "harness/base/numbers.h"
#include "harness/data/record.h"
#include "harness/measure/statistics.h"
#include "harness/report/document.h"

#include <stdint.h>

#define BETWEEN_DEVICES "; "

typedef struct {
    const json_t *row; // NULL where an unfinished run has none
    bool timed;
    summary time;
    double rate;            // as rate_of gives it
    double percent_of_roof; // 0 without a roof
    placing place;
} table_entry;

typedef struct {
    const json_t *row; // any of its rows
    char *label;
    bool is_roof;
} table_column;

typedef struct {
    const json_t *row;    // any of its rows
    const json_t *header; // the run's
    char *id;
    char *title;
    char *devices; // what the device columns ran on, in words
    short_text rate_unit;
    double lowest_rate, highest_rate; // for the axis
    size_t size_count;
    size_t column_count;
    uint64_t *sizes;
    table_column *columns;
    table_entry *entries;
} table;

typedef struct {
    table *tables;
    size_t count;
} table_set;

table_set tables_from(const run_record *run);
void tables_release(table_set *set);
// Fills in the unit and the range of the rates.
void find_rates(table *grid);
// Gives the runs' tables of one id the same range of rates.
void tables_align(table_set *sets, size_t count);

static inline table_entry *entry_at(const table *grid, size_t size, size_t column) {
    return &grid->entries[size * grid->column_count + column];
}

// Ranks are compared in ns per node, reductions in GB/s of input, and all else by the row's `work`.
bool is_per_node(const json_t *row);
// NULL unless the lines of its table are condition numbers.
const json_t *condition_of(const json_t *row);
// A loop around a primitive has no rate, and no rivals.
bool is_loop(const json_t *row);
double rate_of(const json_t *row, double nanoseconds);

// A time, or the status of a cell that has none.
short_text time_text(const table_entry *entry);
short_text rate_text(const table_entry *entry);
short_text percent_text(const table_entry *entry);
// The size or the condition of a line.
short_text line_text(const table *grid, size_t size);
