// The element whose key has won.
FUNCTION outcome_t finish(accumulator_t key, u64 depth) {
    return ELEMENT_IS_FLOAT ? real_outcome(element_of(key))
                            : integer_outcome((i64)element_of(key), true);
}
