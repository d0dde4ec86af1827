// A float is a whole number times a power of two. Elements are read as integers and taken apart,
// so no rounding mode, flushing of subnormals or lack of f64 can touch them.
#if ELEMENT_BITS == 32
typedef u32 bits_t;
#define FRACTION_BITS 23
#define NOT_FINITE 254 // the position of infinities and NaN
#else
typedef u64 bits_t;
#define FRACTION_BITS 52
#define NOT_FINITE 2046
#endif

// For exponents. A CPU's vectors want one width throughout, and a GPU's registers hold 32 bits.
#ifdef ON_CPU
typedef bits_t word_t;
#else
typedef u32 word_t;
#endif

#define SIGN_BIT ((bits_t)1 << (ELEMENT_BITS - 1))
#define LEADING_ONE ((bits_t)1 << FRACTION_BITS)
#define INFINITY_BITS ((bits_t)(NOT_FINITE + 1) << FRACTION_BITS)

FUNCTION word_t exponent_of(bits_t bits) { return (bits & INFINITY_BITS) >> FRACTION_BITS; }

// The value is significand * 2^position, in units of the smallest subnormal.
FUNCTION word_t position_of(bits_t bits) {
    return (exponent_of(bits) > 1 ? exponent_of(bits) : 1) - 1;
}

FUNCTION element_t significand_of(bits_t bits) {
    element_t size = (bits & (LEADING_ONE - 1)) | (bits & INFINITY_BITS ? LEADING_ONE : 0);
    element_t minus = (element_t)bits >> (ELEMENT_BITS - 1); // a branch would often be mispredicted
    return (size ^ minus) - minus;
}
