// The first rows of a text, split at one separator.
#pragma once

#include "harness/data/input/splitter.h"

typedef struct {
    const char *text;
    unsigned char kind;     // a word_kind
    unsigned char readings; // of a number
    bool is_quoted;
} sampled_cell;

typedef struct {
    size_t first_cell;
    size_t width;
    size_t indent;
    size_t counts[WORD_KINDS];
    unsigned long line;
    const char *end; // in the source's buffer
    unsigned long end_line;
    bool starts_with_hash;
    bool is_doubtful; // as if split at the wrong separator
} sampled_row;

typedef struct {
    char separator;
    GArray *cells;
    GStringChunk *texts;
    sampled_row *rows;
    size_t row_count;
    size_t width;         // of the usual row of values; 0 if there is none
    bool is_cut;          // the last row goes on beyond the sample
    bool has_hash_labels; // all rows of values start as a comment does
    bool may_be_decimals; // each comma between two columns could be a decimal mark too
    splitter text;        // where sampling stopped
} text_sample;

typedef enum {
    COLUMN_BLANK,
    COLUMN_LABELS,
    COLUMN_INDEX,
    COLUMN_TRUTHS,
    COLUMN_NUMBERS
} column_kind;

// Reads nothing beyond the buffer, and leaves the cursor. `decimal_mark` may be 0.
void sample_take(const splitter *start, char separator, char decimal_mark, text_sample *sample);
void sample_line(char *line, char separator, text_sample *sample);
void sample_release(text_sample *sample);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(text_sample, sample_release)

// An empty cell beyond the row's end.
const sampled_cell *cell_in(const text_sample *sample, const sampled_row *row, size_t column);

static inline size_t count_numbers(const sampled_row *row) {
    return row->counts[WORD_NUMBER] + row->counts[WORD_TRUTH];
}

static inline bool has_values(const sampled_row *row) {
    return count_numbers(row) + row->counts[WORD_AMOUNT] > 0;
}

size_t count_rows_above_values(const text_sample *sample);
size_t widest_row(const text_sample *sample, size_t first);
bool is_ragged(const text_sample *sample, size_t first);

// Whether the rows from `first` on start with the numbers `from`, `from` + 1 and so on.
bool rows_count_up(const text_sample *sample, size_t first, unsigned from);
// Whether each row from `first` on could be one number, with spaces between its thousands.
bool rows_are_digit_groups(const text_sample *sample, size_t first);
