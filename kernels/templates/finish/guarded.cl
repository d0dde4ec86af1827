// The small and the large terms of op/guarded.cl, joined with one rounding.
#if ELEMENT_BITS == 32
#define LARGEST 0x1.fffffep127f
#define EPSILON 0x1p-23f
#else
#define LARGEST 0x1.fffffffffffffp1023
#define EPSILON 0x1p-52
#endif

#ifdef TWO_INPUTS
#define SHRINK_AGAIN SHRINK
#else
#define SHRINK_AGAIN 1
#endif

FUNCTION element_t as_large(element_t value) { return value * SHRINK * SHRINK_AGAIN; }

// How far off the total may be, scaled like `large`. Twice the usual bound also covers the rounding
// of `size` itself, and the small terms add up to less than LARGE * 2^32.
FUNCTION element_t doubt_of(accumulator_t total, u64 depth) {
    return (element_t)(depth + 2) * EPSILON * (total.size + as_large(LARGE * 0x1p32f));
}

// In halves, as the large terms alone may be too large. While the true sum may be finite, so is
// this.
FUNCTION outcome_t finish(accumulator_t total, u64 depth) {
    if (total.large == 0)
        return real_outcome(total.small);
    element_t sum = 2 * (total.large / 2 / SHRINK / SHRINK_AGAIN + total.small / 2);
    element_t least = absolute(total.large + as_large(total.small)) - doubt_of(total, depth);
    if (absolute(sum) > LARGEST && least <= as_large(LARGEST))
        sum = sum < 0 ? -LARGEST : LARGEST;
    return real_outcome(sum);
}
