// A running sum of f32 that is kept in f64. It cannot overflow, and has 29 bits to spare, so it
// neither stalls nor drifts.
#define COMMUTATIVE 1
#define ROUNDS 1

typedef f64 accumulator_t;
typedef element_t result_t;

FUNCTION accumulator_t identity(void) { return 0; }
FUNCTION accumulator_t lift(element_t value, index_t index) { return value; }
FUNCTION accumulator_t combine(accumulator_t left, accumulator_t right) { return left + right; }
FUNCTION result_t result_of(accumulator_t sum) { return (result_t)sum; }
