// A sum that also adds up what each addition rounds away, as if it had twice the precision. Knuth's
// two-sum finds that exactly, with no branch.
#define COMMUTATIVE 1
#define ROUNDS 1
#ifdef ON_CPU // unrolled, a loop over pairs of totals would stay scalar
#undef ACROSS_LANES
#define ACROSS_LANES WIDEST_VECTORS
#endif

typedef struct {
    element_t sum, lost;
} accumulator_t;

FUNCTION accumulator_t lift(element_t value, index_t index) {
    accumulator_t lifted = {value,
                            -(element_t)0}; // adding -0 changes nothing, and so costs nothing
    return lifted;
}

FUNCTION accumulator_t identity(void) { return lift(0, 0); }

FUNCTION accumulator_t combine(accumulator_t left, accumulator_t right) {
    element_t sum = left.sum + right.sum;
    element_t right_part = sum - left.sum;
    element_t lost = (left.sum - (sum - right_part)) + (right.sum - right_part);
    accumulator_t total = {sum, left.lost + right.lost + lost};
    return total;
}
