// The inputs of `blackscholes`, and their prices by an independent reference in f64.
#pragma once

#include "harness/experiments/arrays.h"

typedef struct {
    double spot, strike, rate, volatility, years;
} option_terms;

typedef struct {
    double price;
    double bound; // on the error of companion/blackscholes.cl
} reference_price;

typedef enum {
    BOOK_PUBLISHED,
    BOOK_VARIED, // the textbook's example, then seeded options that differ in all their terms
    // So deep in the money that each is worth a small integer, exactly. Some are sold short, so the
    // partial sums stay small and are exact too.
    BOOK_WHOLE,
    BOOK_KINDS,
} book_kind;

typedef struct {
    book_kind kind;
    uint64_t count;
    shared_array options;    // an array of f32 per term, in the order of option_terms
    shared_array references; // of reference_price
    reference_price total;
    double magnitude; // the sum of the prices' absolute values
} option_book;

enum { OPTION_TERMS = sizeof(option_terms) / sizeof(double) };
enum { BOOK_BYTES_PER_OPTION = OPTION_TERMS * sizeof(float) + sizeof(reference_price) };

reference_price reference_put(option_terms terms);

// Set `kind` and `count` first. Close it even if this fails.
sf_status book_open(option_book *book, sf_device *host, uint64_t seed);
void book_close(option_book *book);
