// A running sum of integers, modulo 2^64. A partial sum may wrap without harm. The first result
// that does not fit follows one that is still right, so that single addition gives it away.
#define COMMUTATIVE 1
#define ROUNDS 0
#define MAY_NOT_FIT 1

typedef u64 accumulator_t;
typedef i64 result_t;

FUNCTION accumulator_t identity(void) { return 0; }
FUNCTION accumulator_t lift(element_t value, index_t index) { return (u64)(i64)value; }
FUNCTION accumulator_t combine(accumulator_t left, accumulator_t right) { return left + right; }
FUNCTION result_t result_of(accumulator_t sum) { return (i64)sum; }

// The sum has another sign than both of its terms.
FUNCTION bool overflows(accumulator_t left, accumulator_t right) {
    return (i64)((left ^ (left + right)) & (right ^ (left + right))) < 0;
}
