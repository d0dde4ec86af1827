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

#define SIGN_BIT ((bits_t)1 << (ELEMENT_BITS - 1))
#define INFINITY_BITS ((bits_t)(NOT_FINITE + 1) << FRACTION_BITS)

// The value is significand * 2^position, in units of the smallest subnormal.
FUNCTION u32 position_of(bits_t bits) {
    u32 exponent = (u32)(bits >> FRACTION_BITS) & (NOT_FINITE + 1);
    return (exponent > 1 ? exponent : 1) - 1;
}

// What the subtraction leaves of the exponent is the leading one, which subnormals lack.
FUNCTION element_t significand_of(bits_t bits) {
    element_t size = (bits & ~SIGN_BIT) - ((bits_t)position_of(bits) << FRACTION_BITS);
    return (element_t)bits < 0 ? -size : size;
}
