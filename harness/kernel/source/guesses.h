// What the name of a macro or a template's parameter says of the value that host code would give
// it.
#pragma once

#include <stdbool.h>

bool names_a_group_size(const char *name);
bool names_an_index(const char *name);
// A usual value for a warp's size, a thread's items, or a flag for powers of two; or NULL.
const char *guessed_count(const char *name);
// For a macro: any of those, or the elements' type; or NULL. It is interned.
const char *guessed_value(const char *name, const char *type, unsigned group_size);
