#include "harness/data/input/table_row.h"

enum { WIDEST_TOTAL = 64 };

void table_row_create(table_row *row) {
    *row = (table_row){.cells = g_array_new(false, false, sizeof(text_cell)),
                       .texts = g_string_chunk_new(LONGEST_WORD)};
}

void table_row_release(table_row *row) {
    g_array_unref(row->cells);
    g_string_chunk_free(row->texts);
}

static void begin_row(const splitter *text, table_row *row) {
    g_string_chunk_clear(row->texts);
    *row = (table_row){g_array_set_size(row->cells, 0), row->texts, .line = text->line};
}

static void keep_cell(const splitter *text, table_row *row) {
    text_cell cell = {g_string_chunk_insert(row->texts, text->cell), text->line, text->is_quoted,
                      text->is_cut};
    g_array_append_val(row->cells, cell);
}

// Fortran writes three times 1.5 as 3*1.5.
static void take_repeats(table_row *row) {
    text_cell *cell = &g_array_index(row->cells, text_cell, 0);
    size_t digits = strspn(cell->text, DIGITS);
    if (digits > 0 && digits < 10 && *cell->text != '0' && cell->text[digits] == '*') {
        row->repeats = g_ascii_strtoull(cell->text, NULL, 10) - 1;
        cell->text += digits + 1;
    }
}

void table_row_read_listed(splitter *text, const text_layout *layout, table_row *row) {
    begin_row(text, row);
    if (!splitter_next_cell(text))
        return;
    if (splitter_is_at_hash(text)) {
        splitter_skip_row(text); // a list has no labels, so this is a comment
        return;
    }
    if (text->separator != WHITE_SPACE && !text->length && !text->is_quoted &&
        (!text->has_more || text->separator == '\t'))
        return; // a trailing separator, or a run of tabs
    keep_cell(text, row);
    if (layout->reads_repeats)
        take_repeats(row);
    total_sign total = total_sign_of(text->cell, text->length);
    while (total != NO_TOTAL && row->cells->len < WIDEST_TOTAL && splitter_next_cell(text)) {
        row->total = total == MAYBE_MEAN ? MAYBE_MEAN : SURELY_TOTAL;
        keep_cell(text, row);
    }
}

typedef struct {
    size_t width;
    size_t filled_width; // up to the last cell that is not empty
    size_t filled;
    size_t named;        // cells that repeat the name of their column
    size_t stray_column; // from 1: a blank one that has a number
    bool starts_with_hash;
} row_shape;

static row_shape read_cells(splitter *text, const text_layout *layout, table_row *row) {
    row_shape shape = {0};
    for (; splitter_next_cell(text); shape.width++) {
        size_t column = shape.width;
        column_role role = column < layout->width ? layout->roles[column] : ROLE_SKIP;
        if (column == 0) {
            shape.starts_with_hash = splitter_is_at_hash(text);
            row->lacks_label = text->starts_with_labels && !text->length;
        }
        if (role == ROLE_READ)
            keep_cell(text, row);
        if (role == ROLE_BLANK && number_readings(text->cell))
            shape.stray_column = column + 1;
        if ((role == ROLE_LABEL || column == 0) && row->total == NO_TOTAL)
            row->total = total_sign_of(text->cell, text->length);
        shape.named +=
            column < layout->width && strcmp(text->cell, layout->headings.names[column]) == 0;
        shape.filled += text->length > 0;
        shape.filled_width = text->length ? column + 1 : shape.filled_width;
    }
    for (size_t column = shape.width; column < layout->width; column++)
        if (layout->roles[column] == ROLE_READ)
            g_array_append_val(row->cells, ((text_cell){.text = "", .line = row->line}));
    return shape;
}

static sf_status check_width(const text_layout *layout, const table_row *row, row_shape shape) {
    size_t most = layout->is_wider ? layout->least_width : layout->width;
    if (shape.width >= layout->least_width && shape.filled_width <= most)
        return SF_OK;
    return sf_fail(SF_INVALID, "%s, line %lu has %zu cell%s, but the table has %zu; %s",
                   layout->columns.file, row->line, shape.width, shape.width == 1 ? "" : "s", most,
                   shape.width > most
                       ? "put quotes around a cell that has the separator in it"
                       : "write NA for a missing value, or put # before a line that is not data");
}

// Tables that were appended to one file have a header each. Under a name that is a number, only the
// gap above the index tells it from a row.
static bool repeats_header(const text_layout *layout, const table_row *row, row_shape shape) {
    return layout->headings.has_header && shape.named == layout->width &&
           shape.filled_width <= layout->width && shape.filled > 0 &&
           (!*layout->headings.names[0] ||
            !number_readings(g_array_index(row->cells, text_cell, 0).text));
}

sf_status table_row_read(splitter *text, text_layout *layout, table_row *row) {
    begin_row(text, row);
    row_shape shape = read_cells(text, layout, row);
    SF_TRY(splitter_check(text));
    bool is_hashed = shape.starts_with_hash && !layout->has_hash_labels;
    if (shape.starts_with_hash != layout->has_hash_labels && text->starts_with_labels &&
        number_readings(g_array_index(row->cells, text_cell, 0).text))
        return sf_fail(SF_INVALID,
                       "%s, line %lu is ambiguous: %s # may start a comment or a label; put a "
                       "space after it for a comment, or quotes around a label",
                       layout->columns.file, row->line,
                       is_hashed ? "its" : "in each row above, the");
    bool is_empty = shape.filled == 0 && shape.width > 1;
    bool is_header = repeats_header(layout, row, shape);
    if (is_empty)
        splitter_count_empty_row(text);
    if (is_header)
        text->empty_rows = 0;
    if (is_hashed || is_empty || is_header) {
        begin_row(text, row);
        return SF_OK;
    }
    if (shape.filled < 2) // a label alone may stand above its total
        row->total = NO_TOTAL;
    if (layout->is_wider && layout->least_width <= layout->width)
        layout->least_width = shape.width;
    if (shape.stray_column)
        return sf_fail(SF_INVALID,
                       "%s, line %lu has a number in column %zu, which had none at the top; "
                       "choose one column with --column",
                       layout->columns.file, row->line, shape.stray_column);
    return row->total == SURELY_TOTAL ? SF_OK : check_width(layout, row, shape);
}
