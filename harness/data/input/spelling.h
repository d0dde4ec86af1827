// The ways in which people and programs spell a number.
#pragma once

#include <stdbool.h>

#define DIGITS "0123456789"

// The longest exact decimal form of an f64 has about 1100 characters.
enum { LONGEST_WORD = 2000 };

typedef struct {
    char text[LONGEST_WORD + 4];
} plain_number;

// Rewrites a number as strtod takes it. False if it is none with this decimal mark, '.' or ','.
bool respell_number(const char *word, char decimal_mark, plain_number *plain);
