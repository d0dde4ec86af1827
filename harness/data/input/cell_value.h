// A cell's number, or the reason why it has none.
#pragma once

#include "harness/data/input/layout.h"

typedef struct {
    const char *text;
    unsigned long line;
    bool is_quoted;
    bool is_cut;
} text_cell;

typedef struct {
    bool is_missing;
    bool is_integer; // as written: with no point and no exponent
    bool fits_i64;   // then `integer` has it
    int64_t integer;
    double real;
} cell_value;

// `type` is NULL while it is undecided. The first number that tells sets the layout's decimal mark.
sf_status read_cell_value(const text_cell *cell, const input_request *request, const sf_type *type,
                          text_layout *layout, cell_value *value);
