// What goes into a sum's slots. The template before this one says where they live: it defines
// `tally_t` and `add_to_slot`.

// Adds value * 2^position. Only the highest piece has a sign.
FUNCTION void deposit(tally_t tally, i64 value, u32 position) {
    u32 slot = SLOT_FIRST_DIGIT + position / DIGIT_BITS;
    u32 shift = position % DIGIT_BITS;
    i64 rest = value >> (DIGIT_BITS - shift);
    add_to_slot(tally, slot, (u64)value << shift & DIGIT_MASK);
    add_to_slot(tally, slot + 1, rest & DIGIT_MASK);
    add_to_slot(tally, slot + 2, rest >> DIGIT_BITS);
}

FUNCTION void deposit_window(tally_t tally, window_t window) {
    deposit(tally, window.wrapped - (window.upper << UPPER_SHIFT), window.base);
    if (ELEMENT_BITS == 64)
        deposit(tally, window.upper, window.base + UPPER_SHIFT);
}

FUNCTION void deposit_element(tally_t tally, bits_t bits) {
    if (position_of(bits) != NOT_FINITE)
        deposit(tally, significand_of(bits), position_of(bits));
    else if ((bits & ~SIGN_BIT) != INFINITY_BITS)
        add_to_slot(tally, SLOT_NAN, 1);
    else
        add_to_slot(tally, bits & SIGN_BIT ? SLOT_MINUS_INFINITY : SLOT_PLUS_INFINITY, 1);
}

// Takes the AND of some elements. Where every sign is minus, a sum of zero can only be of -0.
FUNCTION void deposit_signs(tally_t tally, bits_t signs) {
    add_to_slot(tally, SLOT_POSITIVE, !(signs & SIGN_BIT));
}
