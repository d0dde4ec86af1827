// How to read a text: as a list or as a table, and then which of its columns.
#pragma once

#include "harness/data/input/columns.h"
#include "harness/data/input/headings.h"

typedef enum {
    ROLE_SKIP,
    ROLE_READ,
    ROLE_LABEL, // may say that its row is a total
    ROLE_BLANK, // was passed over for having no numbers, so it must not get any
} column_role;

typedef struct {
    char separator;
    char decimal_mark; // 0 until a number tells
    bool is_bare;      // no header, label or other separator shows that a comma is part of a number
    bool reads_truths;
    bool keeps_integers; // so fractions in one column must not round the integers of another
    bool needs_care;     // so the quick scan takes no row

    bool is_list; // every cell counts, in rows of any width
    // A list whose rows all prove to be equally wide is a table, with no column chosen.
    bool may_be_table;
    bool reads_repeats; // elsewhere, 3*4 may be a label, or hide the columns of a table
    bool refuses_blank_lines;
    bool keeps_empty_rows; // as rows of missing values, if data follow them

    size_t width; // of `roles`
    size_t least_width;
    bool is_wider; // than the sample could show
    column_role *roles;
    bool has_hash_labels;

    size_t titles; // lines that were skipped, and are not surely the header
    unsigned long first_title_line;
    table_headings headings;
    column_list columns;
} text_layout;

// Leaves the splitter at the data. `layout_release` follows even if this fails.
sf_status layout_find(splitter *text, const input_request *request, text_layout *layout);
void layout_release(text_layout *layout);
