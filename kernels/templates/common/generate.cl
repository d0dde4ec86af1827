// Element `index` of a seeded input depends on nothing else, so the host and any device make the
// same bits, in any order. The patterns are numbered as in sf_pattern.
enum {
    PATTERN_ONES,
    PATTERN_IOTA,
    PATTERN_UNIFORM,
    PATTERN_SMALL_INTEGERS,
    PATTERN_SIGNS,
    PATTERN_HIGH,
    PATTERN_LOW,
    PATTERN_POSITIVE,
    PATTERN_CANCELLING,
    PATTERN_ODD
};
#define HIGH_VALUE (ELEMENT_IS_FLOAT ? (i64)1 << 20 : (i64)1 << (ELEMENT_BITS - 2))

// The finalizer of SplitMix64 (Steele, Lea and Flood).
FUNCTION u64 scramble(u64 bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9UL;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebUL;
    return bits ^ (bits >> 31);
}

// Floats take no more bits than they hold, so nothing rounds.
FUNCTION element_t uniform(i64 bits) {
#if ELEMENT_IS_FLOAT && ELEMENT_BITS == 32
    return (f32)(i32)(bits >> 40) * (1.0f / 16777216.0f);
#elif ELEMENT_IS_FLOAT
    return (f64)(bits >> 11) * (1.0 / 9007199254740992.0);
#else
    return (element_t)(bits >> (ELEMENT_BITS == 32 ? 32 : 23));
#endif
}

FUNCTION i64 random_bits(u64 seed, index_t index) {
    return (i64)scramble(scramble(seed) + (index + 1) * 0x9e3779b97f4a7c15UL);
}

// 2^-times. A division need not be exact on a GPU.
FUNCTION element_t halved(u32 times) {
    element_t power = 1;
    for (element_t factor = (element_t)0.5f; times; times /= 2, factor *= factor)
        power *= times % 2 ? factor : 1;
    return power;
}

// Of every three elements, the first is cancelled by the second of another three, anywhere in the
// input. The third is positive, and smaller by 2^-shift; only those add up to anything.
FUNCTION element_t cancelling(u64 seed, index_t index, index_t count, u32 shift) {
    index_t triples = count / 3;
    bool remains = index % 3 == 2 || index / 3 == triples;
    index_t twin = index % 3 == 1 && !remains ? index / 3 * 4294967311UL % triples * 3 : index;
    i64 bits = random_bits(seed, twin);
    element_t value = uniform(bits) * halved(bits & 15);
    if (!remains)
        return twin == index ? value : -value;
    return (value < 0 ? -value : value) * halved(shift);
}

FUNCTION element_t generate(u32 pattern, u64 seed, index_t index, index_t count, u32 shift) {
    if (pattern == PATTERN_ONES)
        return 1;
    if (pattern == PATTERN_IOTA)
        return (element_t)index;
    if (pattern == PATTERN_ODD)
        return (element_t)(2 * index + 1);
    if (pattern == PATTERN_CANCELLING)
        return cancelling(seed, index, count, shift);
    i64 bits = random_bits(seed, index);
    if (pattern == PATTERN_UNIFORM)
        return uniform(bits);
    if (pattern == PATTERN_POSITIVE)
        return uniform(bits) + (element_t)0.5f;
    i64 small = bits >> (pattern == PATTERN_SIGNS ? 63 : 57); // -64 to 63
    if (pattern == PATTERN_HIGH || pattern == PATTERN_LOW)
        return (element_t)(small + (pattern == PATTERN_HIGH ? HIGH_VALUE : -HIGH_VALUE));
    return (element_t)(small + (small >= 0)); // the upper half steps over zero
}

#ifdef KERNEL
KERNEL void generate_elements(GLOBAL element_t *elements, index_t offset, index_t count,
                              u32 pattern, u64 seed, index_t first, u32 shift) {
    index_t threads = group_count() * GROUP_SIZE;
    for (index_t index = group_id() * GROUP_SIZE + local_id(); index < count; index += threads)
        elements[offset + index] = generate(pattern, seed, first + index, count, shift);
}
#endif
