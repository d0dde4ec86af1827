// The element whose key has won: this undoes key_of.
FUNCTION element_t element_of(KEY key) {
    if (ELEMENT_IS_FLOAT)
        key = (KEY)((unsigned_key_t)key - NANS_PER_SIGN);
    element_bits_t element;
    element.bits = DESCENDING ? ~key : key;
    if (ELEMENT_IS_FLOAT)
        element.bits ^= element.bits >> (ELEMENT_BITS - 1) & HIGHEST_KEY;
    return element.value;
}

FUNCTION outcome_t finish(accumulator_t key, u64 depth) {
    return ELEMENT_IS_FLOAT ? real_outcome(element_of(key))
                            : integer_outcome((i64)element_of(key), true);
}
