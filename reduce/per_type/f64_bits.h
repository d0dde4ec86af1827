// An f64 as its bits, for the host's sums. A *field* is an exponent as those bits hold it.
#pragma once

#include "kernels/templates/prelude/host.h"

enum { F64_FRACTION_BITS = 52 };
#define F64_SIGN (UINT64_C(1) << 63)
#define F64_INFINITY (UINT64_C(0x7ff) << F64_FRACTION_BITS)

FUNCTION u64 bits_of(f64 real) {
    return (union {
               f64 real;
               u64 bits;
           }){real}
        .bits;
}

FUNCTION f64 real_of(u64 bits) {
    return (union {
               u64 bits;
               f64 real;
           }){bits}
        .real;
}

// These order like the absolute values, with NaN above infinity.
FUNCTION i64 size_bits(f64 real) { return (i64)(bits_of(real) & ~F64_SIGN); }

FUNCTION i64 larger(i64 one, i64 other) { return one > other ? one : other; }

// Half-way between two powers of two. Near it, the bits count in steps of the last place.
FUNCTION u64 anchor_bits(int field) { return (2 * (u64)field + 1) << (F64_FRACTION_BITS - 1); }
