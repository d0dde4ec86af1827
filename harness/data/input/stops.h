// Where cells end, for many bytes at once. The next cell can then start before the CPU is through
// with this one's number, which is what bounds a scan that goes byte by byte.
#pragma once

#include "harness/data/input/digits.h"

enum { STOPS_OVERREAD = 64 };

typedef unsigned char sixteen_bytes __attribute__((vector_size(16)));
typedef char sixteen_flags __attribute__((vector_size(16)));

typedef struct {
    const char *start;
    uint64_t bits; // one for each byte from `start` on
} stop_window;

static inline uint64_t flag_bits(sixteen_flags flags) {
#ifdef __SSE2__
    return (unsigned)__builtin_ia32_pmovmskb128(flags);
#else
    const uint64_t ones = UINT64_MAX / 255;
    const uint64_t gather = UINT64_C(0x0102040810204080);
    return (load_word((const char *)&flags) & ones) * gather >> 56 |
           (load_word((const char *)&flags + 8) & ones) * gather >> 56 << 8;
#endif
}

// A stop is the separator, a quote, a # or a control character.
static inline stop_window find_stops(const char *text, unsigned char separator) {
    stop_window window = {text, 0};
#pragma GCC unroll 4
    for (unsigned offset = 0; offset < 64; offset += 16) {
        sixteen_bytes part;
        memcpy(&part, text + offset, sizeof part);
        sixteen_flags stops =
            (sixteen_flags)((part == separator) | ((part | 1) == '#') | (part < ' '));
        window.bits |= flag_bits(stops) << offset;
    }
    return window;
}

// The first stop at `text` or later. The window has 64 bytes, and moves on as needed.
static inline const char *next_stop(stop_window *window, const char *text, char separator) {
    size_t offset = (size_t)(text - window->start);
    if (__builtin_expect(offset < 64 && window->bits >> offset, 1))
        return text + __builtin_ctzll(window->bits >> offset);
    while (!(*window = find_stops(text, separator)).bits)
        text += 64;
    return text + __builtin_ctzll(window->bits);
}
