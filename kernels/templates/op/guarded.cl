// A sum of elements, or of products, that cannot overflow on the way. A thread first adds its
// share as usual, but magnified, so that any large partial sum shows as an infinity. Only then does
// it read the share again, and keep the large terms apart, scaled down.
#define COMMUTATIVE 1
#define ROUNDS 1
#define RECOVERS 1
#define SCALAR ELEMENT
#define SCALAR_OP(prefix) prefix##add

// 2^32 totals below LARGE cannot overflow, and nor can 2^32 products of two shrunken factors.
// Scaling by powers of two changes no digit.
#define MAGNIFY 0x1p36f
#if ELEMENT_BITS == 32
#define LARGE 0x1p92f
#define SHRINK 0x1p-82f
#else
#define LARGE 0x1p988
#define SHRINK 0x1p-530
#endif

#define EACH_PART(X) X(element_t, small) X(element_t, large) X(element_t, size)
typedef struct {
    element_t small;
    element_t large; // times SHRINK, for each input
    element_t size;  // the large terms' absolute values, which bound the error
} accumulator_t;

FUNCTION accumulator_t as_small(element_t term) {
    accumulator_t lifted = {term, -(element_t)0, -(element_t)0};
    return lifted;
}

FUNCTION bool is_small(element_t term) { return absolute(term) < LARGE; }
FUNCTION element_t true_size(accumulator_t quick) { return quick.small * (1 / MAGNIFY); }

FUNCTION accumulator_t sorted(element_t term, element_t shrunken) {
    element_t large = is_small(term) ? 0 : shrunken;
    accumulator_t lifted = {is_small(term) ? term : 0, large, absolute(large)};
    return lifted;
}

#ifdef TWO_INPUTS
FUNCTION accumulator_t lift(element_t value, element_t partner) {
    return as_small(value * partner * MAGNIFY);
}

// Beside an infinity, a factor may be so tiny that shrinking would make it zero.
FUNCTION accumulator_t lift_carefully(element_t value, element_t partner) {
    bool has_infinity =
        (absolute(value) == POSITIVE_INFINITY) | (absolute(partner) == POSITIVE_INFINITY);
    element_t scale = has_infinity || is_small(value * partner) ? 1 : SHRINK;
    return sorted(value * partner, (value * scale) * (partner * scale));
}
#else
FUNCTION accumulator_t lift(element_t value, index_t index) { return as_small(value * MAGNIFY); }

FUNCTION accumulator_t lift_carefully(element_t value, index_t index) {
    return sorted(value, (is_small(value) ? 0 : value) * SHRINK);
}
#endif

FUNCTION accumulator_t identity(void) { return as_small(0); }

FUNCTION accumulator_t combine(accumulator_t left, accumulator_t right) {
    accumulator_t total = {left.small + right.small, left.large + right.large,
                           left.size + right.size};
    return total;
}
