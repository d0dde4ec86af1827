// The sum of products of two inputs. Integer accumulators cannot wrap on up to 2^32 elements.
#define COMMUTATIVE 1
#define ROUNDS ELEMENT_IS_FLOAT
#define TWO_INPUTS 1
#define SCALAR_OP(prefix) prefix##add

#if ELEMENT_IS_FLOAT

#define SCALAR ELEMENT
typedef element_t accumulator_t;

FUNCTION accumulator_t identity(void) { return 0; }
FUNCTION accumulator_t lift(element_t value, element_t partner) { return value * partner; }
FUNCTION accumulator_t combine(accumulator_t left, accumulator_t right) { return left + right; }

#elif ELEMENT_BITS == 32

#define SCALAR u64
typedef wide_t accumulator_t;

FUNCTION accumulator_t identity(void) { return widen(0); }
FUNCTION accumulator_t lift(element_t value, element_t partner) {
    return widen((i64)value * partner);
}
FUNCTION accumulator_t combine(accumulator_t left, accumulator_t right) {
    return add_wide(left, right);
}

#else

// A product is high * 2^64 + low, with both parts signed.
#define SCALAR u64
typedef struct {
    wide_t low, high;
} accumulator_t;

FUNCTION accumulator_t lift(element_t value, element_t partner) {
    i64 low = (i64)((u64)value * (u64)partner);
    accumulator_t product = {widen(low), widen(multiply_high(value, partner) + (low < 0))};
    return product;
}

FUNCTION accumulator_t identity(void) { return lift(0, 0); }

FUNCTION accumulator_t combine(accumulator_t left, accumulator_t right) {
    accumulator_t sum = {add_wide(left.low, right.low), add_wide(left.high, right.high)};
    return sum;
}

#endif
