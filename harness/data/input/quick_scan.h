// The quick way through usual rows. It stops before anything else, and the splitter takes over.
#pragma once

#include "harness/data/input/layout.h"

typedef struct {
    const text_layout *layout;
    sf_type type;
    char mark; // as `quick_mark` gives it
    const char *text_end;
} scan_rules;

// The decimal mark. While numbers with a mark need the careful way, it is a digit, which is never
// met after the digits.
static inline char quick_mark(const text_layout *layout) {
    bool is_in_doubt = layout->decimal_mark == ',' && (layout->is_bare || layout->separator == ',');
    return layout->decimal_mark && !is_in_doubt ? layout->decimal_mark : '0';
}

typedef struct {
    const char *stop; // before a row, or in a list before a number
    unsigned long lines;
    size_t count;
    double sum;   // roughly, to recognize a total
    void *values; // the caller's
} scanned_run;

// Starts no row at `limit` or beyond, and takes up to `room` values.
void quick_scan(const scan_rules *rules, const char *text, const char *limit, size_t room,
                scanned_run *run);

// The first place after `text` where a scan could stop, or NULL if there is none before `limit`.
const char *next_scan_start(const scan_rules *rules, const char *text, const char *limit);
