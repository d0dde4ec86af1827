#include "harness/data/input/text.h"

#include "harness/base/support.h"
#include "harness/data/input/scan_ahead.h"
#include "harness/data/input/table_row.h"

#include <math.h>
#include <stdlib.h>

struct text_reader {
    const input_request *request;
    input_facts *facts;
    number_batch *batch; // being filled
    splitter cells;
    text_layout layout;
    bool ended;

    // Read, but not yet in a batch: from the quick scan, or else from the careful way.
    scan_ahead *ahead;
    scanned_run run;
    table_row row;
    size_t cells_delivered;
    uint64_t empty_cells; // of the empty rows above it

    uint64_t count; // less what is missing
    double sum;
    double sum_at_total; // the latest
    uint64_t count_at_total;
    size_t totals;
    unsigned long first_total_line;
    bool all_integers;
    bool has_long_integer;      // that f64 would round
    unsigned long turning_line; // where an inferred i64 first did not do

    // Of a list that may be a table.
    uint64_t rows;
    size_t row_width;
    size_t first_width;
};

static bool fits_f64(int64_t integer) { return (__int128)(double)integer == integer; }

static void deliver_run(text_reader *text) {
    number_batch *batch = text->batch;
    scanned_run *run = &text->run;
    size_t bytes = sf_type_bytes(text->facts->type);
    size_t count = MIN(run->count, batch->capacity - batch->count);
    memcpy((char *)batch->elements + batch->count * bytes, run->values, count * bytes);
    if (text->facts->undecided) {
        double *as_f64 = batch->as_f64 + batch->count;
        for (size_t i = 0; i < count; i++)
            as_f64[i] = (double)((const int64_t *)run->values)[i];
        for (size_t i = 0; text->layout.keeps_integers && i < count; i++)
            text->has_long_integer |=
                fabs(as_f64[i]) >= 0x1p53 && !fits_f64(((const int64_t *)run->values)[i]);
    }
    run->values = (char *)run->values + count * bytes;
    run->count -= count;
    batch->count += count;
}

static void turn_into_f64(text_reader *text) {
    text->turning_line = text->row.line;
    text->facts->type = SF_F64;
    text->facts->undecided = false;
    memcpy(text->batch->elements, text->batch->as_f64, text->batch->count * sizeof(double));
}

static void append_value(const input_facts *facts, const cell_value *value, number_batch *batch) {
    size_t index = batch->count++;
    if (value->is_missing)
        batch->missing[index] = true;
    if (facts->undecided)
        batch->as_f64[index] = value->real;
    if (facts->type == SF_F64)
        ((double *)batch->elements)[index] = value->real;
    else if (facts->type == SF_F32)
        ((float *)batch->elements)[index] = (float)value->real;
    else if (facts->type == SF_I64)
        ((int64_t *)batch->elements)[index] = value->integer;
    else
        ((int32_t *)batch->elements)[index] = (int32_t)value->integer;
}

static sf_status deliver_value(text_reader *text, const text_cell *cell) {
    input_facts *facts = text->facts;
    cell_value value;
    SF_TRY(read_cell_value(cell, text->request, facts->undecided ? NULL : &facts->type,
                           &text->layout, &value));
    if (facts->undecided && !value.fits_i64 && !value.is_missing)
        turn_into_f64(text);
    append_value(facts, &value, text->batch);
    text->all_integers &= value.is_integer || value.is_missing;
    text->has_long_integer |= value.is_integer && !(value.fits_i64 && fits_f64(value.integer));
    text->sum += value.real;
    text->count += !value.is_missing;
    return SF_OK;
}

static sf_status deliver_empty_cell(text_reader *text) {
    text->empty_cells--;
    text->facts->line = text->cells.first_empty_line;
    return deliver_value(text, &(text_cell){.text = "", .line = text->facts->line});
}

static sf_status deliver_cell(text_reader *text) {
    text->facts->line = text->row.line;
    SF_TRY(deliver_value(text, &g_array_index(text->row.cells, text_cell, text->cells_delivered)));
    text->row_width++;
    if (text->row.repeats > 0)
        text->row.repeats--;
    else
        text->cells_delivered++;
    return SF_OK;
}

static bool scan_quickly(text_reader *text) {
    // After an integer beyond i64, each number's spelling counts, until one is no integer.
    if (text->layout.needs_care || (text->turning_line && text->all_integers) ||
        (text->layout.may_be_table && !text->cells.in_row) ||
        (text->layout.keeps_empty_rows && text->cells.empty_rows))
        return false;
    const char *start = text->cells.source->cursor;
    text->run = scan_ahead_next(text->ahead, text->cells.source, text->facts->type);
    text->cells.line += text->run.lines;
    text->cells.in_row &= text->run.lines == 0;
    text->row_width += text->run.count;
    text->count += text->run.count;
    text->sum += text->run.sum;
    return text->run.stop > start;
}

// Whether the row's `numbers`, which add up to `total`, stand for `count` others with that sum.
static bool sums_up(const table_row *row, double total, size_t numbers, double sum,
                    uint64_t count) {
    double expected = row->total == MAYBE_MEAN ? sum * (double)numbers / (double)count : sum;
    // A spreadsheet shows rounded numbers, but adds up the full ones.
    if (row->total == SURELY_TOTAL)
        return fabs(total - expected) <= MAX(0.01 * fabs(expected), 1e-9);
    double tolerance = row->total == MAYBE_MEAN ? 0.01 : 1e-9;
    return count > 0 && total != 0 && fabs(total - expected) <= tolerance * fabs(expected);
}

// A row that adds up the rows above it would count them twice.
static sf_status recognize_total(text_reader *text, bool *is_total) {
    const table_row *row = &text->row;
    double total = 0;
    size_t numbers = 0;
    bool is_empty = true;
    for (size_t i = 0; i < row->cells->len; i++) {
        cell_value value;
        const text_cell *cell = &g_array_index(row->cells, text_cell, i);
        if (read_cell_value(cell, text->request, NULL, &text->layout, &value) == SF_OK &&
            !value.is_missing) {
            total += value.real;
            numbers++;
        }
        is_empty &= value.is_missing || total_sign_of(cell->text, strlen(cell->text)) != NO_TOTAL;
    }
    bool is_sure = row->total == SURELY_TOTAL;
    *is_total = (is_sure && is_empty) || sums_up(row, total, numbers, text->sum, text->count) ||
                sums_up(row, total, numbers, text->sum - text->sum_at_total,
                        text->count - text->count_at_total);
    // With one number above, an equal one is more likely the next row's own.
    *is_total &= row->total >= MAYBE_TOTAL || text->count > 1;
    if (is_sure && !*is_total)
        return sf_fail(SF_INVALID,
                       "%s, line %lu is called a total, but is not the sum of the rows above; put "
                       "# and a space before it, or give it another label",
                       text->facts->name, row->line);
    if (*is_total && row->total == NO_TOTAL)
        return sf_fail(SF_INVALID,
                       "%s, line %lu is ambiguous: it has no label, and is the sum of the rows "
                       "above; label it Total to leave it out, or give it another label",
                       text->facts->name, row->line);
    if (*is_total && text->totals++ == 0)
        text->first_total_line = row->line;
    if (*is_total) {
        text->sum_at_total = text->sum;
        text->count_at_total = text->count;
    }
    return SF_OK;
}

static void compare_widths(text_reader *text) {
    if (text->row_width > 0 && text->rows++ == 0)
        text->first_width = text->row_width;
    if (text->row_width > 0 && text->row_width != text->first_width)
        text->layout.may_be_table = false;
    text->row_width = 0;
}

static void note_skipped(const text_reader *text, size_t count, const char *what,
                         unsigned long first_line) {
    if (count > 0 && !text->request->is_repeat)
        note("%s: skipped %zu %s%s, from line %lu", text->facts->name, count, what,
             count == 1 ? "" : "s", first_line);
}

static sf_status finish(text_reader *text) {
    text->ended = true;
    SF_TRY(splitter_check(&text->cells));
    bool is_table = text->layout.may_be_table && text->rows > 1 && text->first_width > 1;
    if (is_table && text->request->is_list) {
        text->facts->width = text->first_width;
    } else if (is_table) {
        column_list columns = text->layout.columns;
        if (columns.count != text->first_width)
            columns = (column_list){columns.file, columns.noun, .count = text->first_width};
        columns.is_data = NULL;
        return choose_column(&columns, text->request, &(size_t){0});
    }
    if (text->turning_line && text->all_integers)
        return sf_fail(SF_INVALID,
                       "%s, line %lu: an integer is outside the range of i64; write it with a "
                       "decimal point to have it rounded",
                       text->facts->name, text->turning_line);
    if (text->turning_line && text->has_long_integer && text->layout.keeps_integers)
        return sf_fail(SF_INVALID,
                       "%s has integers too long for f64, and line %lu has a fraction; give "
                       "--type f64 to have them rounded, or choose one column",
                       text->facts->name, text->turning_line);
    note_skipped(text, text->layout.titles, "title line", text->layout.first_title_line);
    note_skipped(text, text->totals, "total", text->first_total_line);
    return SF_OK;
}

static sf_status read_carefully(text_reader *text) {
    if (!text->cells.in_row) {
        compare_widths(text);
        if (!splitter_next_row(&text->cells))
            return finish(text);
        if (text->layout.refuses_blank_lines && text->cells.blank_line)
            return sf_fail(SF_INVALID,
                           "%s, line %lu is ambiguous: it is blank, which may stand for a missing "
                           "value; write NA there, or remove the line",
                           text->facts->name, text->cells.blank_line);
    }
    if (text->layout.is_list)
        table_row_read_listed(&text->cells, &text->layout, &text->row);
    else
        SF_TRY(table_row_read(&text->cells, &text->layout, &text->row));
    SF_TRY(splitter_check(&text->cells));
    bool is_total = false;
    if (text->row.total != NO_TOTAL || text->row.lacks_label)
        SF_TRY(recognize_total(text, &is_total));
    text->cells_delivered = is_total ? text->row.cells->len : 0;
    if (text->layout.keeps_empty_rows && text->row.cells->len > 0) {
        text->empty_cells = is_total ? 0 : text->cells.empty_rows * text->facts->width;
        text->cells.empty_rows = 0;
    }
    return SF_OK;
}

sf_status text_next(text_reader *text, number_batch *batch) {
    text->batch = batch;
    while (!text->ended && batch->count < batch->capacity) {
        if (text->run.count > 0)
            deliver_run(text);
        else if (text->empty_cells > 0)
            SF_TRY(deliver_empty_cell(text));
        else if (text->cells_delivered < text->row.cells->len)
            SF_TRY(deliver_cell(text));
        else if (!scan_quickly(text))
            SF_TRY(read_carefully(text));
    }
    return SF_OK;
}

sf_status text_open(byte_source *source, const input_request *request, input_facts *facts,
                    text_reader **reader) {
    text_reader *text = *reader = allocate(1, sizeof *text);
    *text = (text_reader){request, facts, .cells = {source, .line = 1},
                          .ahead = scan_ahead_create(&text->layout),

                          .all_integers = true};
    table_row_create(&text->row);
    if (source_starts_with(source, "\xff\xfe") || source_starts_with(source, "\xfe\xff"))
        source_decode_utf16(source);
    SF_TRY(layout_find(&text->cells, request, &text->layout));
    for (size_t column = 0; column < text->layout.width; column++) {
        const char *name = text->layout.headings.names[column];
        if (text->layout.roles[column] != ROLE_READ)
            continue;
        facts->width++;
        if (!request->column && total_sign_of(name, strlen(name)) != NO_TOTAL)
            facts->total_name = name;
    }
    size_t filled = text->layout.width; // separators at a row's end leave nothing out
    while (filled > 0 && text->layout.roles[filled - 1] == ROLE_BLANK)
        filled--;
    if (request->is_matrix && !request->column && facts->width < filled)
        note_columns_read(&text->layout.columns);
    return SF_OK;
}

void text_close(text_reader *text) {
    if (!text)
        return;
    layout_release(&text->layout);
    scan_ahead_destroy(text->ahead);
    table_row_release(&text->row);
    free(text);
}
