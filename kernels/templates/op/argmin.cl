// The place of the first NaN, or else of the first smallest element, or largest. Ties go by index,
// so the operands may come in any order.
#define COMMUTATIVE 1
#define ROUNDS 0

typedef struct {
    index_t index;
    KEY key;
} accumulator_t;

// All NaNs tie here, and so do the two zeros.
FUNCTION accumulator_t candidate(KEY key, index_t index) {
    if (ELEMENT_IS_FLOAT && key < LOWEST_KEY + 2 * NANS_PER_SIGN)
        key = LOWEST_KEY;
    accumulator_t made = {index, ELEMENT_IS_FLOAT && key == NANS_PER_SIGN ? key - 1 : key};
    return made;
}

// Its index loses the tie against a real element that is just as high.
FUNCTION accumulator_t identity(void) { return candidate(HIGHEST_KEY, ~(index_t)0); }
FUNCTION accumulator_t lift(element_t value, index_t index) {
    return candidate(key_of(value), index);
}

FUNCTION accumulator_t combine(accumulator_t left, accumulator_t right) {
    bool right_wins = right.key < left.key || (right.key == left.key && right.index < left.index);
    accumulator_t winner = {right_wins ? right.index : left.index,
                            right_wins ? right.key : left.key};
    return winner;
}
