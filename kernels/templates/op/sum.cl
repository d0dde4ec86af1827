// Addition. Integer accumulators cannot wrap on up to 2^32 elements.
#define COMMUTATIVE 1
#define ROUNDS ELEMENT_IS_FLOAT
#define SCALAR_OP(prefix) prefix##add

#if ELEMENT_IS_FLOAT || ELEMENT_BITS == 32

#if ELEMENT_IS_FLOAT
#define SCALAR ELEMENT
typedef element_t accumulator_t;
#else
#define SCALAR u64
typedef i64 accumulator_t;
#endif

FUNCTION accumulator_t identity(void) { return 0; }
FUNCTION accumulator_t lift(element_t value, index_t index) { return value; }
FUNCTION accumulator_t combine(accumulator_t left, accumulator_t right) { return left + right; }

#else

#define SCALAR u64
typedef wide_t accumulator_t;

FUNCTION accumulator_t identity(void) { return widen(0); }
FUNCTION accumulator_t lift(element_t value, index_t index) { return widen(value); }
FUNCTION accumulator_t combine(accumulator_t left, accumulator_t right) {
    return add_wide(left, right);
}

#endif
