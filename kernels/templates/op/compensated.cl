// A sum that also adds up what each addition rounds away, as if it had twice the precision.
#define COMMUTATIVE 1
#define ROUNDS 1

#define EACH_PART(X) X(element_t, sum) X(element_t, lost)
typedef struct {
    element_t sum, lost;
} accumulator_t;

// Adding -0 changes nothing, and so costs nothing.
FUNCTION accumulator_t lift(element_t value, index_t index) {
    accumulator_t lifted = {value, -(element_t)0};
    return lifted;
}

FUNCTION accumulator_t identity(void) { return lift(0, 0); }

FUNCTION accumulator_t combine(accumulator_t left, accumulator_t right) {
    accumulator_t total = {left.sum + right.sum,
                           left.lost + right.lost + rounded_away(left.sum, right.sum)};
    return total;
}
