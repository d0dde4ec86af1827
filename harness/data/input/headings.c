#include "harness/data/input/headings.h"

#include "harness/base/support.h"
#include "harness/data/input/columns.h"
#include "harness/data/input/titles.h"

#include <stdlib.h>

static column_kind kind_of_column(const text_sample *sample, size_t first, size_t column,
                                  bool any_number_does) {
    size_t counts[WORD_KINDS] = {0};
    for (size_t i = first; i < sample->row_count; i++) {
        const sampled_row *row = &sample->rows[i];
        if (has_values(row) && (sample->separator != WHITE_SPACE || row->width == sample->width))
            counts[cell_in(sample, row, column)->kind]++;
        else if (any_number_does && column < row->width)
            counts[WORD_NUMBER] += cell_in(sample, row, column)->kind <= WORD_MISSING;
    }
    size_t numbers = counts[WORD_NUMBER] + counts[WORD_AMOUNT];
    size_t words = counts[WORD_NAME] + counts[WORD_OTHER];
    if (numbers > 0 && (numbers >= words || any_number_does))
        return COLUMN_NUMBERS;
    if (counts[WORD_TRUTH] > 0 && counts[WORD_TRUTH] >= words)
        return COLUMN_TRUTHS;
    return words > 0 ? COLUMN_LABELS : COLUMN_BLANK;
}

static void sort_columns(const text_sample *sample, table_headings *headings) {
    bool has_data = false;
    for (int attempt = 0; attempt < 2 && !has_data; attempt++) {
        for (size_t column = 0; column < headings->width; column++) {
            headings->kinds[column] = kind_of_column(sample, headings->count, column, attempt);
            has_data |= headings->kinds[column] >= COLUMN_TRUTHS;
        }
    }
    if (!has_data && headings->width == 1)
        headings->kinds[0] = COLUMN_NUMBERS;
}

// pandas calls its columns 0, 1, 2 and so on, until they are given names.
static bool has_default_names(const text_sample *sample, const sampled_row *row, size_t from) {
    for (size_t column = from; column < row->width; column++)
        if (!is_integer_within(cell_in(sample, row, column)->text, column - from, column - from))
            return false;
    return true;
}

// A header that is all numbers still shows by the gap that it leaves above an index.
static bool heads_an_index(const text_sample *sample, size_t index) {
    const sampled_row *row = &sample->rows[index];
    bool counts_up = rows_count_up(sample, index + 1, 0);
    if (sample->separator == WHITE_SPACE && row->width + 1 == sample->width)
        return counts_up && has_default_names(sample, row, 0);
    size_t gaps = 0;
    while (gaps < row->width && cell_in(sample, row, gaps)->kind == WORD_EMPTY)
        gaps++;
    return gaps > 0 && gaps < row->width && row->counts[WORD_EMPTY] == gaps &&
           index + 1 < sample->row_count && cell_in(sample, row + 1, 0)->kind != WORD_EMPTY &&
           (counts_up || cell_in(sample, row, 0)->is_quoted ||
            has_default_names(sample, row, gaps));
}

static bool first_column_is_quoted(const text_sample *sample, size_t first) {
    return first < sample->row_count && cell_in(sample, &sample->rows[first], 0)->is_quoted;
}

// R's write.table has no name above the rows' names. Returns -1 for a row that is no header.
static int columns_before_names(const text_sample *sample, const table_headings *headings,
                                const sampled_row *row) {
    size_t filled = sample->width;
    while (filled > 1 && headings->kinds[filled - 1] == COLUMN_BLANK)
        filled--;
    if (sample->width == 1 || row->width == sample->width ||
        (sample->separator != WHITE_SPACE && row->width >= filled))
        return 0;
    // With commas, the extra cell is more often the decimals of a number.
    bool may_be_short = sample->separator != ',' || first_column_is_quoted(sample, headings->count);
    return row->width + 1 == sample->width && may_be_short ? 1 : -1;
}

// Units come in brackets or leave gaps, and so do titles and the names of groups.
static size_t weigh_as_header(const text_sample *sample, const sampled_row *row,
                              const input_request *request) {
    size_t weight = 1;
    for (size_t column = 0; column < row->width; column++)
        weight += !is_unit_or_rule(cell_in(sample, row, column)->text);
    return has_asked_name(sample, row, request) ? SIZE_MAX : weight;
}

static const sampled_row *find_header(const text_sample *sample, const table_headings *headings,
                                      const input_request *request) {
    const sampled_row *header = NULL;
    size_t heaviest = 0;
    for (const sampled_row *row = sample->rows; row < sample->rows + headings->count; row++) {
        size_t weight = weigh_as_header(sample, row, request);
        bool is_title = sample->separator == WHITE_SPACE && count_numbers(row) > 0 &&
                        row->counts[WORD_NAME] > 0 && !request->has_header && weight != SIZE_MAX;
        if (weight >= heaviest && !is_title && columns_before_names(sample, headings, row) >= 0) {
            header = row;
            heaviest = weight;
        }
    }
    return header;
}

static void copy_names(const text_sample *sample, const sampled_row *row, size_t from,
                       table_headings *headings) {
    // The name of a single column may have spaces.
    bool is_one_name = headings->width == 1;
    for (size_t i = 0; i < row->width && (is_one_name || from + i < headings->width); i++) {
        char **name = &headings->names[is_one_name ? 0 : from + i];
        const char *word = cell_in(sample, row, i)->text + (i == 0 && row->starts_with_hash);
        char *joined = g_strstrip(g_strjoin(" ", is_one_name && i ? *name : "", word, NULL));
        g_free(*name);
        *name = joined;
    }
}

static bool name_from_comment(const text_sample *sample, char *comment, table_headings *headings) {
    bool fits = false;
    const char separators[] = {sample->separator, WHITE_SPACE, ','};
    for (size_t i = 0; i < sizeof separators && !fits; i++) {
        g_auto(text_sample) names = {0};
        sample_line(comment + strspn(comment, "#"), separators[i], &names);
        fits = names.row_count == 1 && names.rows->width == sample->width;
        if (fits)
            copy_names(&names, names.rows, 0, headings);
    }
    return fits;
}

bool is_given_name(const char *name) { return *name && !g_str_has_prefix(name, "Unnamed: "); }

static void mark_index(const text_sample *sample, bool is_one_short, table_headings *headings) {
    size_t first = headings->count;
    if (is_one_short) {
        // Otherwise the header may as well be a title that has one word fewer.
        bool counts_up =
            rows_count_up(sample, first, 0) ||
            (rows_count_up(sample, first, 1) &&
             (sample->separator != WHITE_SPACE || !rows_are_digit_groups(sample, first)));
        if (counts_up || first_column_is_quoted(sample, first))
            headings->kinds[0] = COLUMN_INDEX;
        headings->has_header = headings->kinds[0] < COLUMN_TRUTHS;
        return;
    }
    // R quotes the rows' numbers, and no others.
    if (!headings->has_header && first_column_is_quoted(sample, first) &&
        rows_count_up(sample, first, 1) &&
        !cell_in(sample, &sample->rows[first], sample->width - 1)->is_quoted)
        headings->kinds[0] = COLUMN_INDEX;
    size_t unnamed = 0;
    while (unnamed < headings->width && !is_given_name(headings->names[unnamed]))
        unnamed++;
    // With no names at all, no column stands out as an index.
    for (size_t column = 0; unnamed < headings->width && column < unnamed; column++)
        if (headings->kinds[column] == COLUMN_NUMBERS)
            headings->kinds[column] = COLUMN_INDEX;
}

// As in "country,2020,2021", above a table with a column for each year.
static bool has_run_of_years(const text_sample *sample, const sampled_row *row) {
    guint64 least = 1900;
    guint64 most = 2100;
    for (size_t column = 1; column < row->width; column++) {
        guint64 year;
        if (!g_ascii_string_to_unsigned(cell_in(sample, row, column)->text, 10, least, most, &year,
                                        NULL))
            return false;
        least = year + 1;
        most = year + 10;
    }
    return row->width > 2 && cell_in(sample, row, 0)->kind == WORD_NAME;
}

// As in "0,1" above rows in which no number is written as an integer.
static bool has_default_names_above_reals(const text_sample *sample, const sampled_row *row) {
    const sampled_row *end = sample->rows + sample->row_count;
    if (row->width < 2 || row->width != sample->width || row + 2 >= end ||
        !has_default_names(sample, row, 0))
        return false;
    for (row++; row < end; row++)
        for (size_t column = 0; column < sample->width; column++) {
            const sampled_cell *cell = cell_in(sample, row, column);
            if (cell->kind != WORD_EMPTY && !strpbrk(cell->text, ".,eE"))
                return false;
        }
    return true;
}

static sf_status refuse_doubtful_header(const text_sample *sample, const table_headings *headings) {
    const sampled_row *row = &sample->rows[headings->count];
    bool is_doubtful = headings->kinds[0] == COLUMN_LABELS && !*cell_in(sample, row, 0)->text;
    is_doubtful |= has_run_of_years(sample, row) || has_default_names_above_reals(sample, row);
    for (size_t column = 0; sample->width > 1 && column < sample->width; column++)
        is_doubtful |= headings->kinds[column] == COLUMN_NUMBERS && row->width == sample->width &&
                       cell_in(sample, row, column)->kind == WORD_NAME;
    if (!is_doubtful)
        return SF_OK;
    return sf_fail(SF_INVALID,
                   "%s, line %lu is ambiguous: it has numbers, but is unlike the rows below; give "
                   "--header if it names the columns, or else mend it or put names above it",
                   sample->text.source->name, row->line);
}

// Whether the first row with numbers is the header after all.
static bool is_header_of_numbers(const text_sample *sample, size_t index, const sampled_row *above,
                                 bool in_comment, const input_request *request) {
    const sampled_row *row = &sample->rows[index];
    if (above && above + 1 == row && above->width == row->width)
        return false;
    if (request->has_header && (has_default_names(sample, row, 0) || !(above || in_comment)))
        return true;
    return !above && heads_an_index(sample, index);
}

sf_status headings_find(const text_sample *sample, char *comment, const input_request *request,
                        table_headings *headings) {
    size_t room = widest_row(sample, 0);
    *headings = (table_headings){.width = sample->width,
                                 .kinds = allocate(room, sizeof *headings->kinds),
                                 .names = g_new0(char *, room + 1)};
    for (size_t column = 0; column < room; column++)
        headings->names[column] = g_strdup("");
    sort_columns(sample, headings);
    SF_TRY(count_titles(sample, headings->kinds, request, &headings->count));
    const sampled_row *header = find_header(sample, headings, request);
    bool in_comment = !header && name_from_comment(sample, comment, headings);
    bool has_rows = headings->count < sample->row_count;
    if (has_rows && is_header_of_numbers(sample, headings->count, header, in_comment, request))
        header = &sample->rows[headings->count++];
    if (has_rows && !header && !in_comment)
        SF_TRY(refuse_doubtful_header(sample, headings));
    bool is_one_short = header && columns_before_names(sample, headings, header) == 1;
    if (header && sample->separator != WHITE_SPACE)
        headings->width = MAX(headings->width, header->width);
    sort_columns(sample, headings);
    headings->has_header = header != NULL;
    if (header)
        copy_names(sample, header, is_one_short, headings);
    mark_index(sample, is_one_short, headings);
    return SF_OK;
}

void headings_release(table_headings *headings) {
    free(headings->kinds);
    g_strfreev(headings->names);
}
