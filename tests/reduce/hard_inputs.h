// Seeded inputs that are hard to sum exactly.
#pragma once

#include "sync/operator.h"

// What a window takes before it is emptied, and the positions that it spans for f32 and f64.
enum { BLOCK = 1024, F32_WINDOW = 30, F64_WINDOW = 53 };

typedef struct {
    sf_type type;
    uint64_t count;
    void *elements;
} input;

// An element is a whole number of up to `digits` bits times 2^exponent, from lowest to highest.
typedef struct {
    int digits;
    int lowest;
    int highest;
} float_range;

float_range range_of(sf_type type);
input new_input(sf_type type, uint64_t count);
double element_at(input data, uint64_t index);
void set_element(input data, uint64_t index, double value);
uint64_t below(uint64_t limit, uint64_t *state);
void shuffle(input data, uint64_t *state);
// Exponents at either end of the range or in between, over a spread near a window's width or of any
// size, in no order or drifting. In half of the inputs nearly everything cancels.
input hard_input(sf_type type, uint64_t count, uint64_t *state);

// The inputs of a dot product; for a sum, `right` is all ones.
typedef struct {
    input left, right;
} pair;

// Products that tie, cancel, underflow and overflow.
pair hard_pair(const sf_operator *op, uint64_t count, uint64_t *state);
void free_pair(pair data);
