#include "harness/data/rows.h"

#include "harness/base/support.h"

#include <stdlib.h>

// A table has the first six in common, a batch the first seven, and a column the last two.
static const char *const key_fields[] = {"experiment", "op", "type",    "timing", "cache",
                                         "params",     "n",  "variant", "device"};

static bool same_fields(const json_t *one, const json_t *other, size_t first, size_t end) {
    for (size_t i = first; i < end; i++)
        if (!json_equal(json_object_get(one, key_fields[i]), json_object_get(other, key_fields[i])))
            return false;
    return true;
}

bool same_table(const json_t *one, const json_t *other) { return same_fields(one, other, 0, 6); }

bool same_batch(const json_t *one, const json_t *other) { return same_fields(one, other, 0, 7); }

bool same_column(const json_t *one, const json_t *other) { return same_fields(one, other, 7, 9); }

static char *key_text(const json_t *row) {
    json_t *values = json_array();
    for (size_t i = 0; i < SF_COUNT(key_fields); i++)
        json_array_append(values, json_object_get(row, key_fields[i]));
    char *text = json_dumps(values, JSON_COMPACT | JSON_SORT_KEYS);
    json_decref(values);
    return text;
}

void index_add(json_t *index, json_t *row) {
    char *text = key_text(row);
    json_object_set(index, text, row);
    free(text);
}

json_t *index_rows(const json_t *rows) {
    json_t *index = json_object();
    for (size_t i = 0; i < json_array_size(rows); i++)
        index_add(index, json_array_get(rows, i));
    return index;
}

json_t *index_get(const json_t *index, const json_t *key) {
    char *text = key_text(key);
    json_t *row = json_object_get(index, text);
    free(text);
    return row;
}

const json_t *first_uncovered(const json_t *rows, const json_t *others) {
    json_t *index = index_rows(others);
    const json_t *uncovered = NULL;
    for (size_t i = 0; i < json_array_size(rows) && !uncovered; i++)
        if (!index_get(index, json_array_get(rows, i)))
            uncovered = json_array_get(rows, i);
    json_decref(index);
    return uncovered;
}

json_t *measured_rows(const json_t *rows) {
    json_t *measured = json_array();
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        if (field_is(row, "status", "ok") || field_is(row, "status", "wrong"))
            json_array_append(measured, row);
    }
    return measured;
}
