// A run's rows, arranged as tables: sizes down, variants across.
#pragma once

#include "harness/measure/statistics.h"
#include "harness/run/record.h"

#include <stdint.h>

typedef enum { PLACE_BEHIND, PLACE_WINNER, PLACE_TIED } placing;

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
    const json_t *row; // any of its rows
    char *title;
    char *devices; // what the device columns ran on, in words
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

static inline table_entry *entry_at(const table *grid, size_t size, size_t column) {
    return &grid->entries[size * grid->column_count + column];
}

// Ranks are compared in ns per node, and reductions in GB/s of input.
bool is_per_node(const json_t *row);
// A loop around a primitive has no rate, and no rivals.
bool is_loop(const json_t *row);
const char *rate_unit(const json_t *row);
double rate_of(const json_t *row, double nanoseconds);

// A run's text may hold anything. This makes one line of it with no control characters, in place.
char *printable(char *text);
