// A running sum for a type that has no wider one. It also adds up what each addition rounds away.
// Huge terms are kept apart and scaled down, since a partial sum could overflow where no result
// does.
#define COMMUTATIVE 1
#define ROUNDS 1

#if ELEMENT_BITS == 32
#define HUGE_TERM 0x1p88f
#define SHRINK 0x1p-40f
#else
#define HUGE_TERM 0x1p960
#define SHRINK 0x1p-64
#endif

#define EACH_PART(X) X(element_t, sum) X(element_t, lost) X(element_t, huge)
typedef struct {
    element_t sum, lost;
    element_t huge; // times SHRINK; infinities and NaNs are here too
} accumulator_t;
typedef element_t result_t;

// Adding -0 changes nothing, and so costs nothing.
FUNCTION accumulator_t lift(element_t value, index_t index) {
    bool is_usual = absolute(value) < HUGE_TERM;
    accumulator_t lifted = {is_usual ? value : 0, -(element_t)0, (is_usual ? 0 : value) * SHRINK};
    return lifted;
}

FUNCTION accumulator_t identity(void) { return lift(0, 0); }

FUNCTION accumulator_t combine(accumulator_t left, accumulator_t right) {
    accumulator_t total = {left.sum + right.sum,
                           left.lost + right.lost + rounded_away(left.sum, right.sum),
                           left.huge + right.huge};
    return total;
}

// In halves, as the huge terms alone may be too large.
FUNCTION result_t result_of(accumulator_t total) {
    element_t usual = total.sum + total.lost;
    return total.huge == 0 ? usual : 2 * (total.huge * (1 / SHRINK / 2) + usual / 2);
}
