// Rounds an exact sum on the device, to nearest and ties to even. It takes `count` columns of
// slots.
#define DIGITS (SLOTS - SLOT_FIRST_DIGIT + 2)
// The position of the smallest subnormal. Products count in units of its square.
#define LOWEST (INPUT_COUNT == 1 ? 0 : ELEMENT_BITS == 32 ? 149 : 1074)

FUNCTION bool has_seen(GLOBAL const i64 *columns, index_t count, u32 slot) {
    i64 seen = 0;
    for (index_t column = 0; column < count; column++)
        seen |= columns[slot * count + column];
    return seen != 0;
}

// Carries, and leaves the sum's size in `digits`. Returns whether it is negative.
FUNCTION bool settle_digits(GLOBAL const i64 *columns, index_t count, u32 *digits) {
    i64 carry = 0;
    for (u32 digit = 0; digit < DIGITS; digit++) {
        i64 low = carry, high = 0;
        for (index_t column = 0; column < count && digit < SLOTS - SLOT_FIRST_DIGIT; column++) {
            i64 part = columns[(SLOT_FIRST_DIGIT + digit) * count + column];
            low += part & DIGIT_MASK;
            high += part >> DIGIT_BITS;
        }
        digits[digit] = (u32)low;
        carry = high + (low >> DIGIT_BITS);
    }
    for (u32 digit = 0, one = 1; digit < DIGITS && carry < 0; digit++) {
        digits[digit] = ~digits[digit] + one;
        one &= digits[digit] == 0;
    }
    return carry < 0;
}

FUNCTION u32 bit_at(const u32 *digits, u32 position) {
    return digits[position / DIGIT_BITS] >> position % DIGIT_BITS & 1;
}

FUNCTION bool any_bit_below(const u32 *digits, u32 position) {
    u32 bits = digits[position / DIGIT_BITS] & ((1u << position % DIGIT_BITS) - 1);
    for (u32 digit = 0; digit < position / DIGIT_BITS; digit++)
        bits |= digits[digit];
    return bits != 0;
}

// The leading one adds itself to the exponent's field, and so does a carry out of the significand.
FUNCTION bits_t rounded_size(const u32 *digits) {
    u32 top = DIGITS * DIGIT_BITS - 1;
    while (top > LOWEST + FRACTION_BITS + DIGIT_BITS && digits[top / DIGIT_BITS] == 0)
        top -= DIGIT_BITS;
    while (top > LOWEST + FRACTION_BITS && !bit_at(digits, top))
        top--;
    u32 last = top - FRACTION_BITS;
    if (last - LOWEST >= NOT_FINITE)
        return INFINITY_BITS;
    bits_t significand = 0;
    for (u32 bit = 0; bit <= FRACTION_BITS; bit++)
        significand = 2 * significand + bit_at(digits, top - bit);
    if (last > 0 && bit_at(digits, last - 1))
        significand += significand % 2 || any_bit_below(digits, last - 1);
    return ((bits_t)(last - LOWEST) << FRACTION_BITS) + significand;
}

KERNEL void finish_total(GLOBAL const i64 *columns, index_t count, u32 may_give_up, u64 depth,
                         GLOBAL outcome_t *outcomes, index_t offset) {
    if (local_id() != 0)
        return;
    u32 digits[DIGITS];
    bool is_negative = settle_digits(columns, count, digits) ||
                       (count > 0 && !has_seen(columns, count, SLOT_POSITIVE));
    bool is_above = has_seen(columns, count, SLOT_PLUS_INFINITY);
    bool is_below = has_seen(columns, count, SLOT_MINUS_INFINITY);
    bits_t bits = rounded_size(digits) | (is_negative ? SIGN_BIT : 0);
    if (is_above || is_below)
        bits = INFINITY_BITS | (is_below ? SIGN_BIT : 0);
    if ((is_above && is_below) || has_seen(columns, count, SLOT_NAN))
        bits = INFINITY_BITS | LEADING_ONE / 2;
    outcomes[offset] = real_outcome((element_t)bits);
}
