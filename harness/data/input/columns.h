// Choosing a column of a table or of an array, or an array of an archive.
#pragma once

#include "harness/data/input/request.h"

#define ALL_COLUMNS SIZE_MAX

typedef struct {
    const char *file;
    const char *noun; // "column" or "array"
    size_t count;
    char **names;     // may be NULL, and each may be empty
    bool *is_data;    // NULL if all are
    const char *hint; // ends the refusal of several; may be NULL
} column_list;

bool asks_for_all(const input_request *request);
bool is_same_name(const char *name, const char *asked);

// With no column asked for, takes the only one of data that is not taken.
sf_status choose_column(const column_list *columns, const input_request *request, size_t *chosen);

// For a table of which the others are left out.
void note_columns_read(const column_list *columns);
