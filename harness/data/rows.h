// The keys of cells, and sets of them. A row is a key with more fields.
#pragma once

#include <jansson.h>
#include <stdbool.h>

// Whether the cells belong in one table; and in one line of it, which makes them a batch.
bool same_table(const json_t *one, const json_t *other);
bool same_batch(const json_t *one, const json_t *other);
bool same_column(const json_t *one, const json_t *other);

// An object from each row's key to the row, for `index_get`.
json_t *index_rows(const json_t *rows);
void index_add(json_t *index, json_t *row);
json_t *index_get(const json_t *index, const json_t *key);

// The first of `rows` whose cell `others` lacks, or NULL.
const json_t *first_uncovered(const json_t *rows, const json_t *others);

// The rows that hold a verdict, `ok` or `wrong`. A new array.
json_t *measured_rows(const json_t *rows);
