// Seeded inputs, with the same bits on the host and on every device.
#pragma once

#include "kernels/runtime/device.h"
#include "sync/operator.h"

typedef enum {
    SF_ONES,
    SF_IOTA,    // 0, 1, 2...
    SF_UNIFORM, // floats in [-0.5, 0.5), i32 over its range, i64 in [-2^40, 2^40)
    // 1 to 64 with random signs. Any partial sum is a random walk, which stays far below 2^24 and
    // so is exact even in f32.
    SF_SMALL_INTEGERS,
    SF_SIGNS,      // 1 and -1
    SF_HIGH,       // within 64 of a large value, which as an integer is above SF_POISON's magnitude
    SF_LOW,        // likewise, negative
    SF_POSITIVE,   // floats in [0, 1)
    SF_CANCELLING, // floats whose magnitudes add up to about 2^(shift + 1) times their sum
    SF_ODD,        // 1, 3, 5...
} sf_pattern;

typedef struct {
    sf_type type;
    sf_pattern pattern;
    uint64_t seed;
    uint64_t count;
    uint64_t first; // the index of the first, for a part of a longer input
    uint32_t shift;
} sf_recipe;

sf_status sf_recipe_check(const sf_recipe *recipe);

// Fills a buffer where it lives.
sf_status sf_generate(const sf_recipe *recipe, const sf_buffer *buffer);
void sf_generate_on_host(const sf_recipe *recipe, void *elements);
