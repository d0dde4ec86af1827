// How a binary file stores a number, and turning that into one of the four types with no loss.
#pragma once

#include "harness/base/numbers.h"

#define NATIVE_ORDER (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<')

typedef struct {
    char kind; // as NumPy names it: b, i, u or f
    unsigned bytes;
    bool swapped;       // against this machine's byte order
    bool wraps_largest; // of an unsigned type, to -1
} dtype;

dtype dtype_of(sf_type type);
bool dtype_is(dtype stored, sf_type type);

// The narrowest type that holds every value, except that u8 gets i64.
sf_type dtype_widened(dtype stored);

// Returns how many it converted: fewer than `count` if the next one's value would change.
size_t dtype_convert(dtype stored, const void *from, size_t count, sf_type type, void *into);

bool dtype_is_nan(dtype stored, const void *element);

short_text dtype_value_text(dtype stored, const void *element);
