// A sum of up to 2^32 integers of 64 bits, with no carry between its words, so that the additions
// vectorize. The sum modulo 2^64 and the sum of the upper halves together determine the total.
typedef struct {
    u64 wrapped;
    i64 upper_halves;
} wide_t;
#define EACH_WIDE_PART(X) X(u64, wrapped) X(i64, upper_halves)

FUNCTION wide_t widen(i64 value) {
    wide_t wide = {(u64)value, value >> 32};
    return wide;
}

FUNCTION wide_t add_wide(wide_t left, wide_t right) {
    wide_t sum = {left.wrapped + right.wrapped,
                  (i64)((u64)left.upper_halves + (u64)right.upper_halves)};
    return sum;
}
