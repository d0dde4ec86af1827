#include "harness/data/input/titles.h"

#include "harness/data/input/columns.h"

typedef struct {
    const text_sample *sample;
    const column_kind *kinds;
    const input_request *request;
    const sampled_row *header; // the latest row with a name above all of the data
} title_search;

bool has_asked_name(const text_sample *sample, const sampled_row *row,
                    const input_request *request) {
    for (size_t column = 0; column < row->width; column++) {
        const sampled_cell *cell = cell_in(sample, row, column);
        if (cell->kind != WORD_NUMBER && (is_same_name(cell->text, request->column) ||
                                          is_same_name(cell->text, request->taken[0]) ||
                                          is_same_name(cell->text, request->taken[1])))
            return true;
    }
    return false;
}

typedef struct {
    size_t data_columns;
    size_t names;   // in those
    size_t numbers; // in those
    size_t labels;  // plain words in the columns of labels
} row_profile;

// Below a header, such a cell is more likely a number that a spreadsheet has taken for a date.
static bool is_date_as_name(const title_search *search, const sampled_cell *cell) {
    return !search->header && search->sample->width > 1 && cell->kind == WORD_OTHER &&
           g_regex_match_simple("^((19|20)\\d\\d-[01Q]\\d|\\d+/\\d+/\\d+)", cell->text, G_REGEX_RAW,
                                0);
}

static row_profile profile_of(const title_search *search, const sampled_row *row) {
    row_profile profile = {0};
    for (size_t column = 0; column < search->sample->width; column++) {
        const sampled_cell *cell = cell_in(search->sample, row, column);
        if (search->kinds[column] >= COLUMN_TRUTHS) {
            profile.data_columns++;
            profile.names += cell->kind == WORD_NAME || is_date_as_name(search, cell);
            profile.numbers += cell->kind == WORD_NUMBER || cell->kind == WORD_TRUTH;
        } else if (search->kinds[column] == COLUMN_LABELS) {
            profile.labels += cell->kind >= WORD_NAME && !is_unit_or_rule(cell->text);
        }
    }
    return profile;
}

static bool has_only_dashes(const text_sample *sample, const sampled_row *row) {
    for (size_t column = 0; column < row->width; column++)
        if (cell_in(sample, row, column)->kind == WORD_MISSING &&
            strcmp(cell_in(sample, row, column)->text, "-") != 0)
            return false;
    return true;
}

// Under several rows of names, pandas gives the name of the index a row of its own.
static bool names_the_index(const text_sample *sample, const sampled_row *row) {
    return row >= sample->rows + 2 &&
           row->counts[WORD_NAME] + row->counts[WORD_EMPTY] == row->width &&
           row[-2].width == row->width && !*cell_in(sample, row - 2, 0)->text &&
           !*cell_in(sample, row - 1, 0)->text;
}

// The name of a group of columns stands above the first of them, and leaves gaps after it.
static bool follows_groups(const text_sample *sample, const sampled_row *row) {
    return row->counts[WORD_NAME] == sample->width && row[-1].counts[WORD_EMPTY] > 0 &&
           *cell_in(sample, row - 1, 0)->text;
}

// For a row with no numbers.
static bool is_heading(const title_search *search, const sampled_row *row) {
    row_profile profile = profile_of(search, row);
    bool fits = row->width == search->sample->width;
    // A dash is the unit of a pure number, in a row that has no label.
    bool has_dashes = row->counts[WORD_MISSING] > 0 && !*cell_in(search->sample, row, 0)->text &&
                      has_only_dashes(search->sample, row);
    if (search->header && search->header + 1 == row &&
        (has_dashes || names_the_index(search->sample, row) || follows_groups(search->sample, row)))
        return true;
    if (row->counts[WORD_NAME] + profile.names == 0 ||
        (search->sample->width == 1 && cell_in(search->sample, row, 0)->kind != WORD_NAME))
        return false;
    if (!search->header)
        return profile.names > 0 || !fits;
    // Right under a header, "ash,unknown" is a row that lacks its number, and ",kg" has units.
    bool is_apart = row->line > search->header->end_line + 1;
    bool has_gap = row->counts[WORD_MISSING] > 0 && profile.names == 0;
    return !has_gap && (profile.labels == 0 || (profile.names > 0 && is_apart) ||
                        has_asked_name(search->sample, row, search->request));
}

// Words, and then as many numbers as the rows below have. "n = 3" and "seed: 1" describe the file.
static bool looks_labelled(const text_sample *sample, const sampled_row *row) {
    size_t words = row->width - row->counts[WORD_NUMBER];
    if (words == 0 || row->counts[WORD_NUMBER] != sample->width)
        return false;
    for (size_t column = 0; column < words; column++) {
        const sampled_cell *cell = cell_in(sample, row, column);
        if (cell->kind == WORD_NUMBER || strpbrk(cell->text, ":="))
            return false;
    }
    return true;
}

// Such as "Run 7" or "Results 2024".
static bool is_numbered_title(const text_sample *sample, const sampled_row *row) {
    return g_ascii_isupper(*cell_in(sample, row, 0)->text) &&
           is_integer_within(cell_in(sample, row, row->width - 1)->text, 0, UINT64_MAX);
}

// A numbered title is no row, unless the next line is like it.
static bool may_be_labelled_row(const title_search *search, const sampled_row *row) {
    const text_sample *sample = search->sample;
    if (!looks_labelled(sample, row) || (search->request->has_header && row == sample->rows))
        return false;
    size_t below = sample->row_count - (size_t)(row - sample->rows) - 1;
    if (below > 1 && count_numbers(row + 1) == 0 && is_heading(search, row + 1))
        return false;
    return !is_numbered_title(sample, row) || below == 0 || looks_labelled(sample, row + 1);
}

typedef enum { HEADING, DATA, DATA_UNLESS_HEADING_FOLLOWS, AMBIGUOUS } row_verdict;

static row_verdict judge_row(const title_search *search, const sampled_row *row) {
    const text_sample *sample = search->sample;
    row_profile profile = profile_of(search, row);
    bool fits = row->width == sample->width;
    if (count_numbers(row) == 0 && is_heading(search, row))
        return HEADING;
    if (count_numbers(row) == 0)
        return search->header && profile.labels > 0 ? DATA : DATA_UNLESS_HEADING_FOLLOWS;
    if (cell_in(sample, row, 0)->kind != WORD_NAME)
        return DATA;
    // It starts with a word, which stands out only where the rows below start with numbers.
    if (search->kinds[0] >= COLUMN_TRUTHS && may_be_labelled_row(search, row))
        return AMBIGUOUS;
    if (search->kinds[0] >= COLUMN_TRUTHS)
        return search->header && fits ? DATA : HEADING;
    if (search->header)
        return DATA;
    if (fits && profile.names > 0 && has_asked_name(sample, row, search->request))
        return HEADING;
    bool is_apart = row + 1 < sample->rows + sample->row_count && row[1].line > row->end_line + 1;
    return fits && profile.numbers == profile.data_columns && !is_apart
               ? DATA
               : DATA_UNLESS_HEADING_FOLLOWS;
}

sf_status count_titles(const text_sample *sample, const column_kind *kinds,
                       const input_request *request, size_t *count) {
    title_search search = {sample, kinds, request, .header = NULL};
    *count = 0;
    row_verdict verdict = HEADING;
    for (size_t i = 0; i < sample->row_count && verdict != DATA; i++) {
        const sampled_row *row = &sample->rows[i];
        verdict = judge_row(&search, row);
        if (verdict == AMBIGUOUS)
            return sf_fail(SF_INVALID,
                           "%s, line %lu is ambiguous: it may be a title, or a number with a "
                           "label; put # before it, remove the label, or give --header",
                           sample->text.source->name, row->line);
        if (verdict != HEADING)
            continue;
        *count = i + 1;
        row_profile profile = profile_of(&search, row);
        if (row->width == sample->width && profile.names == profile.data_columns)
            search.header = row;
    }
    return SF_OK;
}
