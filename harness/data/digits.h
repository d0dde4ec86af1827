// Decimal digits, eight at a time, with few branches on their count, which is hard to predict.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

// A scan may load this many bytes beyond the first that is no digit.
enum { DIGITS_OVERREAD = 24 };

// The first byte is the lowest.
static inline uint64_t load_word(const char *text) {
    uint64_t word;
    memcpy(&word, text, sizeof word);
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

// Appends the leading digits of the word to `sum`, and returns how many there were.
static inline size_t append_word(uint64_t word, uint64_t *sum) {
    static const uint32_t tens[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    const uint64_t ones = UINT64_MAX / 255;
    word ^= ones * '0';
    uint64_t others = ((word + ones * (128 - 10)) | word) >> 7 & ones;
    size_t count = (size_t)(__builtin_ctzll(others | UINT64_C(1) << 63) + 1) / 8;
    // Joins neighbours into pairs, fours and eights. One shift by 64 would be undefined.
    word = word << (32 - 4 * count) << (32 - 4 * count);
    word = (word * (10 << 8 | 1) >> 8) & UINT64_C(0x00ff00ff00ff00ff);
    word = (word * (100 << 16 | 1) >> 16) & UINT64_C(0x0000ffff0000ffff);
    *sum = *sum * tens[count] + (word * (UINT64_C(10000) << 32 | 1) >> 32);
    return count;
}

// Appends up to 24 digits to `sum`, which may wrap, and returns their end.
static inline const char *append_digits(const char *text, uint64_t *sum) {
    size_t count = append_word(load_word(text), sum);
    if (count < 8)
        return text + count;
    size_t second = append_word(load_word(text + 8), sum);
    if (second < 4)
        return text + 8 + second;
    // The 15 to 17 digits of an f64 would defeat one more branch.
    uint64_t third = load_word(text + 16) & (0 - (uint64_t)(second / 8));
    return text + 8 + second + append_word(third, sum);
}
