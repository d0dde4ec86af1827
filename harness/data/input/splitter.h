// Text as rows of cells, a cell at a time, so that a line may have any length.
#pragma once

#include "harness/data/input/source.h"
#include "harness/data/input/words.h"

// As a separator, any run of spaces and tabs.
#define WHITE_SPACE ' '

typedef struct {
    byte_source *source;
    char separator;
    unsigned long line;
    GString *comment;         // if not NULL, gets the latest line that was all comment
    bool starts_with_labels;  // so "#red 3" may be a row
    bool has_numbered_labels; // so the "#5" in "1 #5 2.5" is a cell
    bool in_row;
    bool has_more; // a separator, or the row's start, has promised another cell
    size_t blanks; // passed in this line, so at a row's start its indent

    unsigned long blank_line; // the latest that was empty, or 0
    // Rows of nothing but separators, since the reader last set this to 0.
    uint64_t empty_rows;
    unsigned long first_empty_line;

    const char *fault; // ends the text
    unsigned long fault_line;

    // The latest cell, without its quotes or the spaces around it.
    char cell[LONGEST_WORD + 1];
    size_t length;
    bool is_quoted;
    bool is_cut;       // it was longer
    bool is_misquoted; // it went on after its closing quote
} splitter;

// Passes blank lines and comments. False at the end of the text.
bool splitter_next_row(splitter *text);
// False at the end of the row.
bool splitter_next_cell(splitter *text);
void splitter_skip_row(splitter *text);

// Fails if the text ended at a fault, or at a failed read.
sf_status splitter_check(const splitter *text);

// Whether the latest cell, as the first of its row, may be a label or may start a comment.
bool splitter_is_at_hash(const splitter *text);

static inline void splitter_count_empty_row(splitter *text) {
    if (text->empty_rows++ == 0)
        text->first_empty_line = text->line;
}

static inline bool is_line_end(int letter) { return letter == '\n' || letter == '\r'; }
