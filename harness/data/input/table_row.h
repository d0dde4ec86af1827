// The careful way through one row: its width, its label, and the cells to be read.
#pragma once

#include "harness/data/input/cell_value.h"

typedef struct {
    GArray *cells; // of text_cell
    GStringChunk *texts;
    uint64_t repeats; // of a list's one cell, after its first time
    unsigned long line;
    total_sign total;
    bool lacks_label;
} table_row;

void table_row_create(table_row *row);
void table_row_release(table_row *row);

// Reads the row that the splitter has just started. One that is blank or a comment has no cells.
sf_status table_row_read(splitter *text, text_layout *layout, table_row *row);

// Reads a list's next cell, or none at the end of a line, or all that follows the label of a total.
void table_row_read_listed(splitter *text, const text_layout *layout, table_row *row);
