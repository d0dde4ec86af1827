#include "harness/data/input/sample.h"

#include "harness/base/support.h"

#include <stdlib.h>

enum { MOST_ROWS = 1000, FEWEST_ROWS = 20, ENOUGH_CELLS = 20000, WIDEST_ROW = 1 << 16 };

static const sampled_cell empty_cell = {.text = "", .kind = WORD_EMPTY};

const sampled_cell *cell_in(const text_sample *sample, const sampled_row *row, size_t column) {
    if (column >= row->width)
        return &empty_cell;
    return &g_array_index(sample->cells, sampled_cell, row->first_cell + column);
}

// As in "1 2" or "3 #note", which make sense between white space.
static bool is_list_of_numbers(const char *word) {
    g_autofree char *uncommented = g_strndup(word, strcspn(word, "#"));
    g_auto(GStrv) parts = g_strsplit_set(uncommented, " \t", -1);
    bool all_numbers = *uncommented;
    for (char **part = parts; *part && all_numbers; part++)
        all_numbers = !**part || (number_readings(*part) & WITH_POINT);
    return all_numbers;
}

static void add_cell(text_sample *sample, char decimal_mark, sampled_row *row) {
    const splitter *text = &sample->text;
    unsigned readings = number_readings(text->cell);
    if (decimal_mark)
        readings &= decimal_mark == '.' ? WITH_POINT : WITH_COMMA;
    sampled_cell cell = {g_string_chunk_insert(sample->texts, text->cell),
                         readings ? WORD_NUMBER : kind_of_word(text->cell), readings,
                         text->is_quoted};
    g_array_append_val(sample->cells, cell);
    row->starts_with_hash |= row->width == 0 && splitter_is_at_hash(text);
    bool may_be_list = !readings && (text->separator == '\t' || strchr(text->cell, '#'));
    row->is_doubtful |= text->is_cut && text->separator == WHITE_SPACE;
    row->is_doubtful |=
        text->is_misquoted || (may_be_list && !text->is_quoted && is_list_of_numbers(text->cell));
    row->counts[cell.kind]++;
    row->width++;
}

static void read_rows(text_sample *sample, char decimal_mark, bool ends_with_buffer) {
    splitter *text = &sample->text;
    bool has_data = false;
    while (sample->row_count < MOST_ROWS && !sample->is_cut &&
           (sample->cells->len < ENOUGH_CELLS || sample->row_count < FEWEST_ROWS) &&
           splitter_next_row(text)) {
        sampled_row row = {
            .first_cell = sample->cells->len, .indent = text->blanks, .line = text->line};
        while (row.width < WIDEST_ROW && splitter_next_cell(text))
            add_cell(sample, decimal_mark, &row);
        row.end = text->source->cursor;
        row.end_line = text->line;
        bool is_cut = text->in_row || (row.end == text->source->end && !ends_with_buffer);
        if (text->fault || (is_cut && has_data))
            return;
        const char *label = cell_in(sample, &row, 0)->text;
        if ((row.width > 1 && row.counts[WORD_EMPTY] == row.width) ||
            (has_data && total_sign_of(label, strlen(label)) == SURELY_TOTAL))
            continue;
        has_data |= has_values(&row);
        sample->is_cut = is_cut;
        sample->rows[sample->row_count++] = row;
    }
}

// Among other rows, these have been commented out or will be refused, and must not shape the table.
static void drop_hashed_rows(text_sample *sample) {
    size_t counts[2] = {0};
    bool starts_with_numbers = false;
    for (size_t i = 0; i < sample->row_count; i++) {
        const sampled_row *row = &sample->rows[i];
        counts[row->starts_with_hash] += has_values(row) && *cell_in(sample, row, 0)->text;
        starts_with_numbers |= is_list_of_numbers(cell_in(sample, row, 0)->text);
    }
    sample->has_hash_labels = counts[true] > 0 && counts[false] == 0 && !starts_with_numbers;
    size_t kept = 0;
    for (size_t i = 0; i < sample->row_count; i++) {
        const sampled_row *row = &sample->rows[i];
        bool may_be_header = row->width > 1 && !has_values(row) && !row->is_doubtful;
        if (sample->has_hash_labels || !row->starts_with_hash || may_be_header)
            sample->rows[kept++] = *row;
    }
    sample->row_count = kept;
}

bool rows_count_up(const text_sample *sample, size_t first, unsigned from) {
    for (size_t i = first; i < sample->row_count; i++, from++)
        if (!is_integer_within(cell_in(sample, &sample->rows[i], 0)->text, from, from))
            return false;
    return sample->row_count >= first + 2;
}

bool rows_are_digit_groups(const text_sample *sample, size_t first) {
    g_autoptr(GString) joined = g_string_new("");
    bool all_numbers = true;
    for (size_t i = first; i < sample->row_count && all_numbers; i++) {
        const sampled_row *row = &sample->rows[i];
        g_string_truncate(joined, 0);
        for (size_t column = 0; column < row->width && joined->len <= LONGEST_WORD; column++)
            g_string_append_printf(joined, " %s", cell_in(sample, row, column)->text);
        all_numbers = joined->len <= LONGEST_WORD && number_readings(joined->str);
    }
    return all_numbers;
}

size_t count_rows_above_values(const text_sample *sample) {
    size_t count = 0;
    while (count < sample->row_count && !has_values(&sample->rows[count]))
        count++;
    return count;
}

size_t widest_row(const text_sample *sample, size_t first) {
    size_t widest = 0;
    for (size_t i = first; i < sample->row_count; i++)
        widest = MAX(widest, sample->rows[i].width);
    return widest;
}

bool is_ragged(const text_sample *sample, size_t first) {
    for (size_t i = first; i < sample->row_count; i++)
        if (sample->rows[i].width != sample->width)
            return true;
    return false;
}

static bool starts_with_name(const text_sample *sample, size_t row) {
    return sample->separator == WHITE_SPACE &&
           cell_in(sample, &sample->rows[row], 0)->kind == WORD_NAME;
}

// The commonest among rows of values. Of equals the later wins, since titles come first.
static size_t usual_width(const text_sample *sample) {
    size_t headings = count_rows_above_values(sample);
    size_t usual = 0;
    size_t widest = 0;
    g_autofree unsigned *tally = allocate(WIDEST_ROW + 1, sizeof *tally);
    for (size_t i = 0; i < sample->row_count; i++) {
        const sampled_row *row = &sample->rows[i];
        // With no values at all, the marks of missing ones have to do.
        bool is_gap = row->counts[WORD_MISSING] || row->counts[WORD_EMPTY];
        if (headings == sample->row_count ? !is_gap : !has_values(row))
            continue;
        if (++tally[row->width] >= tally[usual])
            usual = row->width;
        // Above rows that start with numbers, "seed: 1" is a title.
        if (!starts_with_name(sample, i) || starts_with_name(sample, sample->row_count - 1))
            widest = MAX(widest, row->width);
    }
    // Under a header, shorter rows have lost their empty cells.
    size_t named = headings ? sample->rows[headings - 1].width : 0;
    bool has_index = widest == named + 1 && sample->separator == WHITE_SPACE && named &&
                     rows_count_up(sample, headings, 0);
    return widest == named || has_index ? widest : usual;
}

// As in "true,predicted" or "True values", where no other row has True or False.
static void take_truths_for_names(text_sample *sample) {
    size_t first = count_rows_above_values(sample);
    sampled_row *row = &sample->rows[first];
    if (first + 1 >= sample->row_count || row->width == 1 || row->counts[WORD_NUMBER] > 0)
        return;
    for (size_t i = first + 1; i < sample->row_count; i++)
        if (sample->rows[i].counts[WORD_TRUTH] > 0)
            return;
    sampled_cell *cells = &g_array_index(sample->cells, sampled_cell, row->first_cell);
    for (size_t column = 0; column < row->width; column++)
        if (cells[column].kind == WORD_TRUTH)
            cells[column].kind = WORD_NAME;
    row->counts[WORD_NAME] += row->counts[WORD_TRUTH];
    row->counts[WORD_TRUTH] = 0;
}

// With sep=" ", pandas leaves one space for each column of an index that has no name.
static void restore_empty_names(text_sample *sample) {
    sampled_row *header = sample->rows;
    if (header->indent == 0 || header->indent + header->width != sample->width)
        return;
    for (size_t i = 1; i < sample->row_count; i++)
        if (sample->rows[i].indent > 0 || sample->rows[i].width != sample->width)
            return;
    size_t first_cell = sample->cells->len;
    for (size_t column = 0; column < sample->width; column++) {
        sampled_cell cell = column < header->indent
                                ? empty_cell
                                : *cell_in(sample, header, column - header->indent);
        g_array_append_val(sample->cells, cell);
    }
    header->first_cell = first_cell;
    header->width = sample->width;
    header->counts[WORD_EMPTY] += header->indent;
}

void sample_take(const splitter *start, char separator, char decimal_mark, text_sample *sample) {
    byte_source window = *start->source;
    window.drained = true;
    *sample = (text_sample){separator, g_array_new(false, false, sizeof(sampled_cell)),
                            g_string_chunk_new(4096), allocate(MOST_ROWS, sizeof(sampled_row)),
                            .text = *start};
    sample->text.source = &window;
    sample->text.separator = separator;
    read_rows(sample, decimal_mark, start->source->drained);
    sample->text.source = start->source;
    drop_hashed_rows(sample);
    take_truths_for_names(sample);
    sample->width = usual_width(sample);
    if (separator == WHITE_SPACE && sample->row_count > 1)
        restore_empty_names(sample);
}

void sample_line(char *line, char separator, text_sample *sample) {
    byte_source source = {.drained = true, .cursor = line, .end = line + strlen(line)};
    sample_take(&(splitter){.source = &source}, separator, 0, sample);
    sample->text.source = NULL;
}

void sample_release(text_sample *sample) {
    if (!sample->cells)
        return;
    g_array_unref(sample->cells);
    g_string_chunk_free(sample->texts);
    free(sample->rows);
    sample->cells = NULL;
}
