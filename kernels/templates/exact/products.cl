// A dot product. Two significands multiply as integers and their positions add, so no product
// rounds, overflows or underflows.

// With a factor that is not finite, the product is NaN or an infinity of the given sign.
FUNCTION bits_t special_product(bits_t value, bits_t partner) {
    bits_t one = value & ~SIGN_BIT, other = partner & ~SIGN_BIT;
    bool is_nan = one > INFINITY_BITS || other > INFINITY_BITS || one == 0 || other == 0;
    return ((value ^ partner) & SIGN_BIT) | INFINITY_BITS | is_nan;
}

// A product of f64 has 106 bits, and takes five digits wherever it lies.
FUNCTION void deposit_wide(tally_t tally, u64 low, i64 high, u32 position) {
    u32 slot = SLOT_FIRST_DIGIT + position / DIGIT_BITS;
    u32 shift = position % DIGIT_BITS;
    u64 rest = low >> (DIGIT_BITS - shift);
    add_to_slot(tally, slot, low << shift & DIGIT_MASK);
    add_to_slot(tally, slot + 1, rest & DIGIT_MASK);
    add_to_slot(tally, slot + 2, rest >> DIGIT_BITS | ((u64)high << shift & DIGIT_MASK));
    add_to_slot(tally, slot + 3, high >> (DIGIT_BITS - shift) & DIGIT_MASK);
    add_to_slot(tally, slot + 4, high >> (2 * DIGIT_BITS - 1 - shift) >> 1);
}

FUNCTION void deposit_product(tally_t tally, bits_t value, bits_t partner) {
    i64 one = significand_of(value), other = significand_of(partner);
    u32 position = position_of(value) + position_of(partner);
    if (position_of(value) == NOT_FINITE || position_of(partner) == NOT_FINITE)
        deposit_element(tally, special_product(value, partner));
    else if (ELEMENT_BITS == 32)
        deposit(tally, one * other, position);
    else
        deposit_wide(tally, (u64)one * (u64)other, multiply_high(one, other), position);
}

FUNCTION void add_strided(tally_t tally, GLOBAL const bits_t *elements,
                          GLOBAL const bits_t *partners, index_t first, index_t stride,
                          index_t end) {
    bits_t signs = SIGN_BIT;
    for (index_t index = first; index < end; index += stride) {
        deposit_product(tally, elements[index], partners[index]);
        signs &= elements[index] ^ partners[index];
    }
    deposit_signs(tally, signs);
}

FUNCTION void add_range(tally_t tally, GLOBAL const bits_t *elements, GLOBAL const bits_t *partners,
                        index_t begin, index_t end) {
    add_strided(tally, elements, partners, begin, 1, end);
}
