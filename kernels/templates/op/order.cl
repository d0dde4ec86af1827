// Elements as integer keys, of which the lowest wins: the smallest element's, or with DESCENDING
// the largest's. A minimum of integers vectorizes, has an atomic, and never flushes a subnormal.
#if ELEMENT_BITS == 32
#define KEY i32
#define HIGHEST_KEY 0x7fffffff
#define NANS_PER_SIGN 0x7fffff
typedef u32 unsigned_key_t;
#else
#define KEY i64
#define HIGHEST_KEY 0x7fffffffffffffffL
#define NANS_PER_SIGN 0xfffffffffffffL
typedef u64 unsigned_key_t;
#endif
#define LOWEST_KEY (-HIGHEST_KEY - 1)

typedef union {
    element_t value;
    KEY bits;
} element_bits_t;

// A float's bits count upward from zero on both sides, so a negative one's are mirrored. That
// leaves NaNs at both ends, and those at the top then wrap around to the bottom.
FUNCTION KEY key_of(element_t value) {
    element_bits_t element = {value};
    KEY key = DESCENDING ? ~element.bits : element.bits;
    if (!ELEMENT_IS_FLOAT)
        return key;
    key ^= element.bits >> (ELEMENT_BITS - 1) & HIGHEST_KEY;
    return (KEY)((unsigned_key_t)key + NANS_PER_SIGN);
}

// This undoes key_of.
FUNCTION element_t element_of(KEY key) {
    if (ELEMENT_IS_FLOAT)
        key = (KEY)((unsigned_key_t)key - NANS_PER_SIGN);
    element_bits_t element;
    element.bits = DESCENDING ? ~key : key;
    if (ELEMENT_IS_FLOAT)
        element.bits ^= element.bits < 0 ? HIGHEST_KEY : 0;
    return element.value;
}

FUNCTION KEY lower(KEY one, KEY other) { return one < other ? one : other; }
