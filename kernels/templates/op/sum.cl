// Addition. Integer accumulators cannot wrap on up to 2^32 elements.
#define COMMUTATIVE 1

#if ELEMENT_IS_FLOAT || ELEMENT_BITS == 32

#if ELEMENT_IS_FLOAT
typedef element_t accumulator_t;
#else
typedef i64 accumulator_t;
#endif

FUNCTION accumulator_t identity(void) { return 0; }
FUNCTION accumulator_t lift(element_t value, index_t index) { return value; }
FUNCTION accumulator_t combine(accumulator_t left, accumulator_t right) { return left + right; }

#else

// 96 bits with no carry between the words, so that the additions vectorize. The sum modulo 2^64
// and the sum of the upper halves together determine the true total.
typedef struct {
    u64 wrapped;
    i64 upper_halves;
} accumulator_t;

FUNCTION accumulator_t identity(void) {
    accumulator_t zero = {0, 0};
    return zero;
}

FUNCTION accumulator_t lift(element_t value, index_t index) {
    accumulator_t lifted = {(u64)value, value >> 32};
    return lifted;
}

FUNCTION accumulator_t combine(accumulator_t left, accumulator_t right) {
    accumulator_t sum = {left.wrapped + right.wrapped, left.upper_halves + right.upper_halves};
    return sum;
}

#endif
