// The place of the first NaN, or else of the first smallest value. Ties go by index, so the
// operands may come in any order.
#define COMMUTATIVE 1

typedef struct {
    index_t index;
    element_t value;
} accumulator_t;

FUNCTION accumulator_t lift(element_t value, index_t index) {
    accumulator_t lifted = {index, value};
    return lifted;
}

// Its index loses the tie against a real element that is just as high.
FUNCTION accumulator_t identity(void) { return lift(ELEMENT_HIGHEST, ~(index_t)0); }

FUNCTION bool precedes(element_t one, element_t other) {
#if ELEMENT_IS_FLOAT
    return one < other || (isnan(one) && !isnan(other));
#else
    return one < other;
#endif
}

FUNCTION accumulator_t combine(accumulator_t left, accumulator_t right) {
    bool right_wins = precedes(right.value, left.value) ||
                      (!precedes(left.value, right.value) && right.index < left.index);
    return lift(right_wins ? right.value : left.value, right_wins ? right.index : left.index);
}
