// The quick way to read the usual number: up to 19 digits and a small exponent, correctly rounded.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t digits;
    int exponent; // of ten
    bool negative;
    bool is_integer; // as written: with no point and no exponent
} decimal;

// Returns where the number ends, or NULL if the text needs strtod.
const char *scan_decimal(const char *text, decimal *number);

double decimal_to_f64(const decimal *number);

// Rounded once, but possibly beyond the largest f32.
double decimal_to_f32(const decimal *number);
