#include "harness/data/input/dialect.h"

#include "harness/data/input/columns.h"

// How many rows make sense with the sample's separator: those of values, and a header.
static size_t count_fitting_rows(const text_sample *sample) {
    bool by_space = sample->separator == WHITE_SPACE;
    if (sample->width < (by_space ? 1 : 2))
        return 0;
    bool has_header = false;
    size_t fitting = 0;
    for (size_t i = 0; i < sample->row_count; i++) {
        const sampled_row *row = &sample->rows[i];
        if (row->is_doubtful)
            continue;
        bool is_list = by_space && row->counts[WORD_NUMBER] == row->width;
        bool is_short = !by_space && has_header && row->width > 1 && row->width < sample->width;
        bool has_gaps = !by_space && row->counts[WORD_EMPTY] > 0;
        if (has_values(row) || (has_header && row->counts[WORD_MISSING] + has_gaps > 0))
            fitting += row->width == sample->width || is_list || is_short;
        else
            has_header |= by_space ? row->width == sample->width : row->width >= sample->width;
    }
    return fitting ? fitting + has_header : 0;
}

typedef struct {
    size_t rows;
    bool any_ends_in_zero;
} comma_count;

static comma_count count_commas(const text_sample *sample) {
    comma_count count = {0};
    for (size_t i = count_rows_above_values(sample); i < sample->row_count; i++) {
        bool has_comma = false;
        for (size_t column = 0; column < sample->rows[i].width; column++) {
            const sampled_cell *cell = cell_in(sample, &sample->rows[i], column);
            if (cell->kind == WORD_NUMBER && !cell->is_quoted && strchr(cell->text, ',')) {
                has_comma = true;
                count.any_ends_in_zero |=
                    g_str_has_suffix(cell->text, "0") && !g_str_has_suffix(cell->text, ",0");
            }
        }
        count.rows += has_comma;
    }
    return count;
}

// "1,5" on every line may be one column or two. A single name above them says one, unless they
// have zeros at the end that no program would write after a decimal mark.
static bool is_one_column_with_commas(const text_sample *spaced, const input_request *request) {
    size_t first = count_rows_above_values(spaced);
    comma_count commas = count_commas(spaced);
    if (commas.rows < spaced->row_count - first)
        return true;
    if (first == 0 || asks_for_all(request) || g_strcmp0(request->column, "2") == 0)
        return false;
    return !commas.any_ends_in_zero && find_decimal_mark(spaced, first, 0) == ',';
}

sf_status fail_on_commas(const text_sample *sample) {
    return sf_fail(SF_INVALID,
                   "%s, line %lu is ambiguous: its commas may separate columns or decimals; "
                   "give --decimal point or --decimal comma",
                   sample->text.source->name, sample->rows[count_rows_above_values(sample)].line);
}

// Decides between the best of the other separators, in `best`, and white space.
static sf_status weigh_white_space(const text_sample *spaced, const input_request *request,
                                   text_sample *best, bool *wins) {
    size_t score = count_fitting_rows(spaced);
    size_t best_score = best->cells ? count_fitting_rows(best) : 0;
    *wins = score > best_score || best_score == 0;
    if (best_score == 0 || best->separator != ',' || score < best_score)
        return SF_OK;
    *wins |= request->decimal_mark == ',';
    if (request->decimal_mark == ',' || count_commas(spaced).rows == 0)
        return SF_OK;
    best->may_be_decimals = true;
    if (spaced->width == 1)
        *wins = *wins && is_one_column_with_commas(spaced, request);
    else if (!*wins)
        return fail_on_commas(spaced);
    return SF_OK;
}

static void keep_one(text_sample *best, text_sample *other, bool other_wins) {
    sample_release(other_wins ? best : other);
    if (other_wins)
        *best = *other;
}

// In "1 #5 2.5", the # starts a label only if that makes an even table under a header.
static void sample_at_white_space(const splitter *start, char decimal_mark, text_sample *sample) {
    splitter numbered = *start;
    numbered.has_numbered_labels = true;
    sample_take(&numbered, WHITE_SPACE, decimal_mark, sample);
    size_t first = count_rows_above_values(sample);
    if (first > 0 && !is_ragged(sample, first) && sample->rows[first - 1].width > 1)
        return;
    sample_release(sample);
    sample_take(start, WHITE_SPACE, decimal_mark, sample);
}

sf_status sample_best_split(const splitter *start, const input_request *request,
                            text_sample *sample) {
    *sample = (text_sample){0};
    text_sample other;
    // Of equals the first wins: a comma is likelier inside a cell than a tab or a semicolon is.
    for (const char *separator = "\t;,|"; *separator; separator++) {
        if (!strchr(start->source->cursor, *separator))
            continue;
        sample_take(start, *separator, request->decimal_mark, &other);
        keep_one(sample, &other,
                 !sample->cells || count_fitting_rows(&other) > count_fitting_rows(sample));
    }
    sample_at_white_space(start, request->decimal_mark, &other);
    bool wins;
    sf_status status = weigh_white_space(&other, request, sample, &wins);
    keep_one(sample, &other, wins);
    return status;
}

static char first_telling_mark(const text_sample *sample, size_t first, size_t only_column) {
    for (size_t i = first; i < sample->row_count; i++) {
        for (size_t column = 0; column < sample->rows[i].width; column++) {
            unsigned readings = cell_in(sample, &sample->rows[i], column)->readings;
            if ((only_column == ALL_COLUMNS || column == only_column) &&
                (readings == WITH_POINT || readings == WITH_COMMA))
                return readings == WITH_POINT ? '.' : ',';
        }
    }
    return 0;
}

char find_decimal_mark(const text_sample *sample, size_t first, size_t column) {
    char mark = first_telling_mark(sample, first, column);
    return mark ? mark : first_telling_mark(sample, first, ALL_COLUMNS);
}
