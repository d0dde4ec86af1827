// The smallest element, or the largest. NaN beats all, and -0 is below +0.
#define COMMUTATIVE 1
#define ROUNDS 0
#define SCALAR KEY
#define SCALAR_OP(prefix) prefix##min

typedef KEY accumulator_t;

FUNCTION accumulator_t identity(void) { return HIGHEST_KEY; }
FUNCTION accumulator_t lift(element_t value, index_t index) { return key_of(value); }
FUNCTION accumulator_t combine(accumulator_t left, accumulator_t right) {
    return lower(left, right);
}
