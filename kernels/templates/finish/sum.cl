// The result of a sum or a dot product.
#if ELEMENT_IS_FLOAT

FUNCTION outcome_t finish(accumulator_t total, u64 depth) { return real_outcome(total); }

#else

// An integer of 192 bits, in two's complement.
typedef struct {
    u64 low, middle;
    i64 high;
} words3_t;

FUNCTION words3_t words_of(wide_t wide) {
    u64 upper_part = (u64)wide.upper_halves << 32;
    i64 middle = (wide.upper_halves >> 32) + (wide.wrapped < upper_part);
    words3_t words = {wide.wrapped, (u64)middle, middle >> 63};
    return words;
}

FUNCTION words3_t whole_total(accumulator_t total) {
#if defined(TWO_INPUTS) && ELEMENT_BITS == 64
    words3_t words = words_of(total.low), above = words_of(total.high);
    words.middle += above.low;
    words.high += (i64)above.middle + (words.middle < above.low);
    return words;
#elif defined(TWO_INPUTS) || ELEMENT_BITS == 64
    return words_of(total);
#else
    return words_of(widen(total));
#endif
}

FUNCTION outcome_t finish(accumulator_t total, u64 depth) {
    words3_t words = whole_total(total);
    i64 sign = (i64)words.low >> 63;
    return integer_outcome((i64)words.low, (i64)words.middle == sign && words.high == sign);
}

#endif
