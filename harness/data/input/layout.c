#include "harness/data/input/layout.h"

#include "harness/base/support.h"
#include "harness/data/input/dialect.h"

#include <stdlib.h>

static size_t count_of_kind(const table_headings *headings, column_kind kind) {
    size_t count = 0;
    for (size_t column = 0; column < headings->width; column++)
        count += headings->kinds[column] == kind;
    return count;
}

// In a single line, nothing tells a label from a mistyped number.
static bool is_one_line(const text_sample *sample, const table_headings *headings) {
    return !headings->has_header && sample->row_count == headings->count + 1;
}

// True and False are data only where there are no numbers.
static column_kind kind_of_data(const table_headings *headings) {
    return count_of_kind(headings, COLUMN_NUMBERS) ? COLUMN_NUMBERS : COLUMN_TRUTHS;
}

static bool has_name_or_marks(const text_sample *sample, const table_headings *headings,
                              size_t column) {
    for (size_t i = headings->count; i < sample->row_count; i++)
        if (cell_in(sample, &sample->rows[i], column)->kind == WORD_MISSING)
            return true;
    return is_given_name(headings->names[column]);
}

// To leave out a column of a matrix moves all that follow it.
static void complete_matrix(const text_sample *sample, table_headings *headings) {
    for (size_t column = 0; column < headings->width; column++)
        if (headings->kinds[column] == COLUMN_LABELS && is_one_line(sample, headings))
            headings->kinds[column] = COLUMN_NUMBERS;
    column_kind data = kind_of_data(headings);
    size_t first = SIZE_MAX, last = 0;
    for (size_t column = 0; column < headings->width; column++) {
        column_kind *kind = &headings->kinds[column];
        if (*kind == COLUMN_BLANK && has_name_or_marks(sample, headings, column))
            *kind = data;
        first = *kind == data ? MIN(first, column) : first;
        last = *kind == data ? column : last;
    }
    for (size_t column = first; column < last; column++)
        if (headings->kinds[column] == COLUMN_BLANK)
            headings->kinds[column] = data;
}

static void list_columns(const text_sample *sample, text_layout *layout) {
    const table_headings *headings = &layout->headings;
    column_kind data = kind_of_data(headings);
    layout->columns = (column_list){
        sample->text.source->name,
        "column",
        headings->width,
        headings->names,
        allocate(headings->width, sizeof(bool)),
        sample->may_be_decimals ? "; or, if the commas mark decimals, give --decimal comma" : NULL};
    for (size_t column = 0; column < headings->width; column++)
        layout->columns.is_data[column] = headings->kinds[column] == data;
    layout->reads_truths = data == COLUMN_TRUTHS;
}

static bool reads_as_list(const text_sample *sample, const table_headings *headings,
                          const input_request *request) {
    bool wants_all = asks_for_all(request);
    if (request->is_list && (!headings->has_header || headings->width == 1))
        return !count_of_kind(headings, COLUMN_INDEX);
    if ((request->column && !wants_all) || request->taken[0] || request->taken[1] ||
        request->is_matrix)
        return false;
    if (is_one_line(sample, headings) && sample->separator == WHITE_SPACE)
        return true;
    if (count_of_kind(headings, COLUMN_LABELS) || count_of_kind(headings, COLUMN_INDEX))
        return false;
    if (sample->separator == WHITE_SPACE)
        return wants_all || !headings->has_header || sample->width == 1 ||
               widest_row(sample, headings->count) > sample->width;
    if (headings->has_header)
        return false;
    // Tabs are white space too.
    if (sample->separator == '\t' && is_one_line(sample, headings))
        return true;
    return wants_all && (sample->is_cut || is_ragged(sample, headings->count));
}

// A list such as "1 234", "56", "7 000". Where its rows are equally wide, it is refused as a table.
static sf_status refuse_digit_groups(const text_sample *sample, size_t first) {
    bool is_alone = sample->row_count == first + 1;
    if ((!is_alone && !is_ragged(sample, first)) || !rows_are_digit_groups(sample, first))
        return SF_OK;
    for (size_t i = first; i < sample->row_count; i++) {
        const sampled_row *row = &sample->rows[i];
        bool is_telling = !is_alone && strlen(cell_in(sample, row, 0)->text) < 3;
        for (size_t column = 1; column < row->width; column++)
            if (is_telling || *cell_in(sample, row, column)->text == '0')
                return sf_fail(SF_INVALID,
                               "%s, line %lu is ambiguous: its spaces may separate numbers or "
                               "thousands; give --column all for numbers, or remove the spaces",
                               sample->text.source->name, row->line);
    }
    return SF_OK;
}

// Unless they have names, the two columns of "1,5" may be one.
static sf_status refuse_decimal_commas(const text_sample *sample, const table_headings *headings,
                                       const input_request *request) {
    if (!sample->may_be_decimals || request->column || request->decimal_mark ||
        headings->has_header || *headings->names[0])
        return SF_OK;
    return fail_on_commas(sample);
}

static void assign_roles(const input_request *request, size_t chosen, text_layout *layout) {
    const column_kind *kinds = layout->headings.kinds;
    bool is_explicit = request->column && chosen != ALL_COLUMNS;
    bool has_label = false;
    layout->width = layout->headings.width;
    layout->roles = allocate(layout->width, sizeof *layout->roles);
    for (size_t column = 0; column < layout->width; column++) {
        bool is_data = layout->columns.is_data[column];
        if (chosen == ALL_COLUMNS ? is_data : column == chosen)
            layout->roles[column] = ROLE_READ;
        else if (kinds[column] == COLUMN_BLANK)
            layout->roles[column] = is_explicit ? ROLE_SKIP : ROLE_BLANK;
        else if (column == 0 || (kinds[column] == COLUMN_LABELS && !has_label))
            layout->roles[column] = ROLE_LABEL;
        has_label |= kinds[column] == COLUMN_LABELS;
        // Spreadsheets may leave out the empty cells at a row's end.
        if (is_data || layout->separator == WHITE_SPACE)
            layout->least_width = column + 1;
    }
    layout->reads_truths |= chosen != ALL_COLUMNS && kinds[chosen] == COLUMN_TRUTHS;
}

static sf_status choose_cells(const text_sample *sample, const input_request *request,
                              text_layout *layout) {
    const table_headings *headings = &layout->headings;
    size_t chosen = ALL_COLUMNS;
    layout->is_list = reads_as_list(sample, headings, request);
    layout->reads_repeats = request->column || sample->row_count == headings->count + 1;
    // In a single column, Polars and spreadsheets write a missing value as a blank line.
    layout->refuses_blank_lines = request->skips_missing && request->counts_rows &&
                                  headings->has_header && headings->width == 1;
    layout->keeps_integers = request->is_matrix && !request->type;
    layout->keeps_empty_rows =
        request->counts_rows && !layout->is_list && layout->separator != WHITE_SPACE;
    if (layout->is_list && !request->column) {
        layout->may_be_table = sample->width > 1;
        SF_TRY(refuse_digit_groups(sample, headings->count));
    } else if (!layout->is_list) {
        if (request->is_matrix)
            SF_TRY(refuse_decimal_commas(sample, headings, request));
        input_request only = *request;
        only.column = request->is_matrix && !only.column ? "all" : only.column;
        // Refuses a table with no data as it would without "all".
        if (!memchr(layout->columns.is_data, true, headings->width) && asks_for_all(&only))
            only.column = NULL;
        SF_TRY(choose_column(&layout->columns, &only, &chosen));
        assign_roles(request, chosen, layout);
        layout->is_wider = sample->is_cut;
    }
    if (layout->is_wider && chosen == ALL_COLUMNS)
        return sf_fail(SF_INVALID,
                       "%s has rows too long to tell its labels from its numbers; "
                       "choose one column",
                       layout->columns.file);
    layout->is_bare = layout->separator == WHITE_SPACE && !headings->has_header &&
                      !request->decimal_mark && !count_of_kind(headings, COLUMN_LABELS);
    layout->decimal_mark = request->decimal_mark
                               ? request->decimal_mark
                               : find_decimal_mark(sample, headings->count, chosen);
    return SF_OK;
}

static sf_status refuse_words(const text_sample *sample) {
    SF_TRY(splitter_check(&sample->text));
    if (sample->row_count == 0)
        return SF_OK;
    const char *word = cell_in(sample, sample->rows, 0)->text;
    shown_text shown = shown_word(word);
    return sf_fail(SF_INVALID, "%s, line %lu: '%s' %s%s", sample->text.source->name,
                   sample->rows->line, shown.text,
                   strlen(word) == LONGEST_WORD
                       ? "goes on for more than 2000 characters"
                       : "is not a number, and no line starts with a number or has one in a column",
                   shown.hint);
}

static sf_status interpret(const text_sample *sample, char *comment, splitter *text,
                           const input_request *request, text_layout *layout) {
    text->separator = layout->separator = sample->separator;
    layout->has_hash_labels = sample->has_hash_labels;
    if (sample->width == 0) {
        layout->is_list = layout->is_bare = layout->needs_care = true;
        return refuse_words(sample);
    }
    const table_headings *headings = &layout->headings;
    SF_TRY(headings_find(sample, comment, request, &layout->headings));
    if (request->is_matrix && (!request->column || asks_for_all(request)))
        complete_matrix(sample, &layout->headings);
    list_columns(sample, layout);
    SF_TRY(choose_cells(sample, request, layout));
    text->starts_with_labels = !layout->is_list && headings->kinds[0] == COLUMN_LABELS;
    text->has_numbered_labels = !layout->is_list && sample->text.has_numbered_labels;
    layout->needs_care = request->tracks_lines || layout->is_wider || layout->has_hash_labels ||
                         layout->refuses_blank_lines ||
                         (layout->is_list && layout->separator != WHITE_SPACE);
    if (headings->count == 0)
        return SF_OK;
    text->source->cursor = sample->rows[headings->count - 1].end;
    text->line = sample->rows[headings->count - 1].end_line;
    text->empty_rows = 0;
    // Above a list, even a header is only a word where a number could have been.
    bool header_is_sure = headings->has_header && (!layout->is_list || request->has_header);
    layout->titles = headings->count - header_is_sure;
    layout->first_title_line = sample->rows->line;
    return SF_OK;
}

// Passes the comments at the top, which may fill many buffers, and Excel's line "sep=;".
static char pass_preamble(splitter *text) {
    byte_source *source = text->source;
    text->separator = '\t'; // so that a tab stays, which may follow an empty cell
    splitter_next_row(text);
    const char *start = source->cursor;
    char declared = 0;
    if (source_starts_with(source, "sep=") && start[4] && !is_line_end(start[4]) &&
        is_line_end(start[5])) {
        declared = start[4];
        source->cursor += 5;
        splitter_next_row(text);
    }
    text->in_row = false;
    text->blank_line = 0;
    source_refill(source);
    return declared;
}

sf_status layout_find(splitter *text, const input_request *request, text_layout *layout) {
    *layout = (text_layout){.columns.file = text->source->name};
    g_autoptr(GString) comment = text->comment = g_string_new("");
    char declared = pass_preamble(text);
    text->comment = NULL;
    SF_TRY(splitter_check(text));
    g_auto(text_sample) sample = {0};
    if (declared)
        sample_take(text, declared, request->decimal_mark, &sample);
    else
        SF_TRY(sample_best_split(text, request, &sample));
    // Binary data would else be blamed on their first odd word.
    if (text->source->cursor + strlen(text->source->cursor) < text->source->end)
        SF_TRY(splitter_check(&sample.text));
    return interpret(&sample, comment->str, text, request, layout);
}

void layout_release(text_layout *layout) {
    headings_release(&layout->headings);
    free(layout->columns.is_data);
    free(layout->roles);
}
