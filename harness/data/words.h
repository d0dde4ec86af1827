// What a word of a text file is.
#pragma once

#include <stdbool.h>

// Binary data need not have a NUL. If the word is not readable, this masks it and gives a hint.
const char *mask_binary(char *word);
bool is_integer_word(const char *word);
bool is_number_word(const char *word);
// What starts with no letter may be a number in another spelling, such as $5, or be a space that
// has numbers after it. A rule of dashes is neither.
bool starts_title(const char *word);
// These would pass for a comment or a title, but stand where a value failed or is missing.
bool stands_for_a_value(const char *word);
// Cuts off a comment that follows a number with no space between; 1.#INF is none.
bool cut_comment(char *word);
