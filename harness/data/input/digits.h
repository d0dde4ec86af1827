// Decimal digits, eight at a time, with few branches on their count, which is hard to predict.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

// The first byte is the lowest.
static inline uint64_t load_word(const char *text) {
    uint64_t word;
    memcpy(&word, text, sizeof word);
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

// The lowest bit of each byte that is no digit, at least up to the first of them.
static inline uint64_t mark_other_bytes(uint64_t word) {
    const uint64_t ones = UINT64_MAX / 255;
    word ^= ones * '0';
    return ((word + ones * (128 - 10)) | word) >> 7 & ones;
}

// Joins neighbours into pairs, fours and eights. A zero byte counts as the digit 0.
static inline uint64_t eight_digits(uint64_t word) {
    word = (word & UINT64_C(0x0f0f0f0f0f0f0f0f)) * (10 << 8 | 1) >> 8;
    word = (word & UINT64_C(0x00ff00ff00ff00ff)) * (100 << 16 | 1) >> 16;
    return (word & UINT64_C(0x0000ffff0000ffff)) * (UINT64_C(10000) << 32 | 1) >> 32;
}

// Appends the digits at `text` to `sum`, which may wrap, and returns their end.
static inline __attribute__((always_inline)) const char *append_digits(const char *text,
                                                                       uint64_t *sum) {
    static const uint32_t tens[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000};
    uint64_t others;
    for (; !(others = mark_other_bytes(load_word(text))); text += 8)
        *sum = *sum * 100000000 + eight_digits(load_word(text));
    unsigned bits = (unsigned)__builtin_ctzll(others);
    // One shift by 64 would be undefined.
    *sum = *sum * tens[bits / 8] + eight_digits(load_word(text) << 8 << (56 - bits));
    return text + bits / 8;
}
