// A sum of elements, or of products, in more than their precision and with a bound on its own
// error. An addition is off by at most the unit roundoff times its result, so `drift` adds up the
// sizes of those results. Nearly always, that proves which float is nearest to the true sum.
#define COMMUTATIVE 1
#define ROUNDS 1
#define NOTHING (-(f64)0) // adding it changes nothing, and so costs nothing

#if ELEMENT_BITS == 32 // elements and their products are exact in f64

#define EACH_PART(X) X(f64, sum) X(f64, drift)
typedef struct {
    f64 sum, drift;
} accumulator_t;

FUNCTION accumulator_t exactly(f64 term) {
    accumulator_t lifted = {term, NOTHING};
    return lifted;
}

FUNCTION accumulator_t product_of(f64 value, f64 partner) { return exactly(value * partner); }

FUNCTION accumulator_t combine(accumulator_t left, accumulator_t right) {
    f64 sum = left.sum + right.sum;
    accumulator_t total = {sum, left.drift + right.drift + absolute(sum)};
    return total;
}

#else // `lost` takes what the sums and products round away, so only its own additions drift

#define EACH_PART(X) X(f64, sum) X(f64, lost) X(f64, drift)
typedef struct {
    f64 sum, lost, drift;
} accumulator_t;

FUNCTION accumulator_t exactly(f64 term) {
    accumulator_t lifted = {term, NOTHING, NOTHING};
    return lifted;
}

FUNCTION accumulator_t product_of(f64 value, f64 partner) {
    f64 product = value * partner;
    f64 lost = fma(value, partner, -product);
    accumulator_t lifted = {product, lost, absolute(lost)};
    return lifted;
}

FUNCTION accumulator_t combine(accumulator_t left, accumulator_t right) {
    f64 lost = left.lost + right.lost + rounded_away(left.sum, right.sum);
    accumulator_t total = {left.sum + right.sum, lost, left.drift + right.drift + absolute(lost)};
    return total;
}

#endif

FUNCTION accumulator_t identity(void) { return exactly(NOTHING); }

#ifdef TWO_INPUTS
FUNCTION accumulator_t lift(element_t value, element_t partner) {
    return product_of(value, partner);
}
#else
FUNCTION accumulator_t lift(element_t value, index_t index) { return exactly(value); }
#endif
