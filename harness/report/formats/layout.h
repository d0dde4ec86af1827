// What every format needs to know about a sheet's columns.
#pragma once

#include "harness/experiments/tables/document.h"

typedef struct {
    size_t width;         // of its longest text, in bytes
    size_t fastest_width; // of its longest that is marked as the fastest or as tied; 0 for none
    bool has_words;       // words go to the left, and figures to the right
} column_layout;

// One for each column. The caller frees them.
column_layout *layout_of(const document_sheet *sheet);
