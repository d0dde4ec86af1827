// The element whose key has won: this undoes key_of.
FUNCTION outcome_t finish(accumulator_t key, u64 depth) {
    if (ELEMENT_IS_FLOAT)
        key = (KEY)((unsigned_key_t)key - NANS_PER_SIGN);
    element_bits_t element;
    element.bits = DESCENDING ? ~key : key;
    if (!ELEMENT_IS_FLOAT)
        return integer_outcome(element.bits, true);
    element.bits ^= element.bits < 0 ? HIGHEST_KEY : 0;
    return real_outcome(element.value);
}
