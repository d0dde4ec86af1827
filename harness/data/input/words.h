// What a cell of a text file is.
#pragma once

#include "harness/data/input/spelling.h"

#include <stddef.h>
#include <stdint.h>

typedef enum {
    WORD_EMPTY,
    WORD_MISSING, // NA and the like
    WORD_NUMBER,
    WORD_TRUTH,  // True or False
    WORD_AMOUNT, // no number, but meant as one: $5, 5%, <5, 5 kg
    WORD_NAME,   // could start a title
    WORD_OTHER,  // such as a date
    WORD_KINDS,
} word_kind;

// With which decimal marks a word is a number. MARK_MATTERS joins both if the values differ.
enum { WITH_POINT = 1, WITH_COMMA = 2, MARK_MATTERS = 4 };
unsigned number_readings(const char *word);

// For a word that is no number.
word_kind kind_of_word(const char *word);

bool is_integer_within(const char *word, uint64_t least, uint64_t most);

// Such as "(kg)" or "-----". An empty word counts too.
bool is_unit_or_rule(const char *word);

// A spreadsheet's #N/A and the like would pass for a comment.
bool starts_with_failed_value(const char *text);

// Where a number does not fit its field, Fortran writes stars and a spreadsheet #####.
bool marks_overflow(const char *word);

// "Total" says what a row is. "Sum" or "All" may as well be a row's own name, as may "Mean".
typedef enum { NO_TOTAL, MAYBE_MEAN, MAYBE_TOTAL, SURELY_TOTAL } total_sign;
total_sign total_sign_of(const char *label, size_t length);

// For a message: short, on one line, and valid UTF-8.
typedef struct {
    char text[44];
    const char *hint; // ends the message; empty unless some letters could not be shown
} shown_text;
shown_text shown_word(const char *word);
