// An operator for one element type. Its template defines `accumulator_t`, `identity`, `lift`,
// `combine` and `COMMUTATIVE`; the host functions here are that same text compiled as C.
#pragma once

#include "kernels/runtime/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SF_TYPE_COUNT = SF_I64 + 1 };

// high * 2^64 + low.
typedef struct {
    __int128 high;
    uint64_t low;
} sf_big_integer;

// Room for the accumulator of any operator.
typedef union {
    unsigned char bytes[256];
    max_align_t alignment;
} sf_accumulator;

// The operators' accumulators are proved not to wrap up to here.
#define SF_MAX_ELEMENTS (UINT64_C(1) << 32)

enum { SF_MAX_INPUTS = 2 };

// `inputs` has the first input twice if the operator takes one.
typedef void sf_fold(const void *const inputs[SF_MAX_INPUTS], uint64_t begin, uint64_t end,
                     void *total);

typedef struct {
    const char *name;
    const char *template_text; // comes first; may be NULL
    const char *templates[3];
    sf_type type;
    const char *finish_template; // defines `finish` for a device; may be NULL
    unsigned inputs;
    size_t element_bytes;
    size_t accumulator_bytes;
    size_t scalar_bytes; // if the accumulator is scalars that add or take the minimum; else 0
    bool commutative;
    bool rounds;         // so its bits depend on the order and grouping of the operands
    bool needs_elements; // it has no result for an empty input

    // A user's operator has none of these, and its template defines `element_t` too.
    sf_fold *fold_serial;
    sf_fold *fold_vector;
    void (*combine)(void *left, const void *right); // into `left`
    sf_status (*finish)(const void *total, sf_value *value);
    // For joining pieces: one for a sum of integers, and one for the place of an element.
    sf_big_integer (*as_integer)(const void *total);
    void (*move_index)(void *total, uint64_t distance);
} sf_operator;

// Whether it is `sum` or `dot` of floats, with one float as its accumulator.
static inline bool sf_is_plain_sum(const sf_operator *op) { return op->rounds && op->scalar_bytes; }

// A user's texts, which are all in the template, make up the whole operator.
bool sf_is_same_operator(const sf_operator *one, const sf_operator *other);

const char *sf_type_name(sf_type type);
size_t sf_type_bytes(sf_type type);
bool sf_type_is_float(sf_type type);
sf_status sf_type_find(const char *name, sf_type *type);

// SF_INVALID if it does not fit in 64 bits.
sf_status sf_narrow(sf_big_integer integer, sf_value *value);

// Combines neighbours pairwise, in place and in order, leaving the total first.
void sf_combine_tree(const sf_operator *op, void *accumulators, uint64_t count);

static inline uint64_t sf_least(uint64_t one, uint64_t other) { return one < other ? one : other; }

static inline uint64_t sf_divide_up(uint64_t dividend, uint64_t divisor) {
    return (dividend + divisor - 1) / divisor;
}

// The depth of a binary tree over `count` leaves.
static inline unsigned sf_tree_depth(uint64_t count) {
    unsigned depth = 0;
    while ((UINT64_C(1) << depth) < count)
        depth++;
    return depth;
}
