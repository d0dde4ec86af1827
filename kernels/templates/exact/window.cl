// Neighbouring elements mostly have similar exponents. A window adds those whose positions lie in
// WINDOW_WIDTH places from its base, as integers in registers, with no carries and no branches.
#define WINDOW_ELEMENTS 1024 // what it takes before it could overflow
#define WINDOW_WIDTH (ELEMENT_BITS == 32 ? 30 : 53)
#define HEADROOM (ELEMENT_BITS == 32 ? 3 : 6) // lets later elements be larger
#define UPPER_SHIFT 52

// A sum of f32 fits in `wrapped`. For f64, `upper` adds the terms' bits from UPPER_SHIFT on, and
// the sum of the bits below is what remains of `wrapped`.
typedef struct {
    u32 base;
    u64 wrapped;
    u64 upper;
} window_t;

FUNCTION window_t window_from(u32 base) {
    window_t window = {base, 0, 0};
    return window;
}

// No window reaches infinities and NaN.
FUNCTION u32 base_for(extent_t extent) {
    u32 end = highest_of(extent) + HEADROOM + 1;
    end = end < NOT_FINITE ? end : NOT_FINITE;
    return end > WINDOW_WIDTH ? end - WINDOW_WIDTH : 0;
}

FUNCTION bool covers(u32 base, extent_t extent) {
    return lowest_of(extent) >= base && highest_of(extent) < base + WINDOW_WIDTH;
}

// Right for a zero, and for any element whose position is in the window.
FUNCTION window_t add_to_window(window_t window, bits_t bits) {
    word_t shift = position_of(bits) - window.base;
#if ELEMENT_BITS == 32 && !defined(ON_CPU)
    window.wrapped += (i64)significand_of(bits) * (i32)(1u << shift % 32); // one GPU instruction
#else
    window.wrapped += (u64)significand_of(bits) << shift % 64;
#endif
    if (ELEMENT_BITS == 64)
        window.upper += (i64)significand_of(bits) >> (UPPER_SHIFT - shift) % 64;
    return window;
}
