// Adding to a long sum and rounding it, and the same for an sf_exact, which is its middle part.
#include "reduce/exact_slots.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    SEEN_NAN = 1 << SLOT_NAN,
    SEEN_PLUS_INFINITY = 1 << SLOT_PLUS_INFINITY,
    SEEN_MINUS_INFINITY = 1 << SLOT_MINUS_INFINITY,
    SEEN_POSITIVE = 1 << SLOT_POSITIVE,
    SEEN_ELEMENT = 1 << SLOT_FIRST_DIGIT,
    SEEN_BOTH_INFINITIES = SEEN_PLUS_INFINITY | SEEN_MINUS_INFINITY,
};

enum {
    WORD_BITS = 64,
    WORDS = SF_LONG_SUM_WORDS,
    WORDS_BELOW = 17, // the smallest subnormal f64, where an sf_exact begins
    UNIT_EXPONENT = DBL_MIN_EXP - DBL_MANT_DIG - WORDS_BELOW * WORD_BITS,
};

// Positions count bits from the unit.
typedef struct {
    int precision;
    int lowest;   // of the smallest subnormal
    int overflow; // of the first power of two that is too large
} float_format;

static float_format format_of(sf_type type) {
    if (type == SF_F32)
        return (float_format){FLT_MANT_DIG, FLT_MIN_EXP - FLT_MANT_DIG - UNIT_EXPONENT,
                              FLT_MAX_EXP - UNIT_EXPONENT};
    return (float_format){DBL_MANT_DIG, WORDS_BELOW * WORD_BITS, DBL_MAX_EXP - UNIT_EXPONENT};
}

static void add_at(sf_long_sum *sum, int64_t value, int position) {
    __int128 rest = (__int128)value * ((__int128)1 << position % WORD_BITS);
    for (int word = position / WORD_BITS; rest && word < WORDS; word++) {
        rest += sum->words[word];
        sum->words[word] = (uint64_t)rest;
        rest >>= WORD_BITS;
    }
}

void sf_long_sum_add(sf_long_sum *sum, double value, int scale) {
    enum { FRACTION_BITS = DBL_MANT_DIG - 1, NOT_FINITE = 2047 };
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    bool negative = bits >> (WORD_BITS - 1);
    int exponent = (int)(bits >> FRACTION_BITS & NOT_FINITE);
    int64_t size = (int64_t)(bits & ((UINT64_C(1) << FRACTION_BITS) - 1));
    sum->seen |= SEEN_ELEMENT | (negative ? 0 : SEEN_POSITIVE);
    if (exponent == NOT_FINITE) {
        sum->seen |= size ? SEEN_NAN : negative ? SEEN_MINUS_INFINITY : SEEN_PLUS_INFINITY;
        return;
    }
    size |= (int64_t)(exponent > 0) << FRACTION_BITS;
    add_at(sum, negative ? -size : size,
           format_of(SF_F64).lowest + exponent - (exponent > 0) + scale);
}

void sf_long_sum_add_slots(sf_long_sum *sum, const sf_operator *op, const int64_t *slots,
                           uint64_t columns) {
    // The slots count in units of the smallest subnormal, or of its square.
    int lowest = (int)op->inputs * (format_of(op->type).lowest + UNIT_EXPONENT) - UNIT_EXPONENT;
    sum->seen |= SEEN_ELEMENT;
    for (int slot = 0; slot < (int)sf_slot_count(op); slot++) {
        for (uint64_t column = 0; column < columns; column++) {
            int64_t value = slots[slot * columns + column];
            if (value && slot < SLOT_FIRST_DIGIT)
                sum->seen |= 1U << slot;
            else if (value)
                add_at(sum, value, lowest + (slot - SLOT_FIRST_DIGIT) * DIGIT_BITS);
        }
    }
}

static void add_words(uint64_t *words, const uint64_t *others, int count) {
    unsigned __int128 carried = 0;
    for (int word = 0; word < count; word++) {
        carried = (carried >> WORD_BITS) + words[word] + others[word];
        words[word] = (uint64_t)carried;
    }
}

void sf_long_sum_merge(sf_long_sum *sum, const sf_long_sum *other) {
    add_words(sum->words, other->words, WORDS);
    sum->seen |= other->seen;
    sum->doubt += other->doubt;
}

// A sum stops at its first NaN, so what it has by then would depend on the order.
static void add_to_exact(sf_exact *sum, const uint64_t *words, uint64_t seen) {
    add_words(sum->words, words, SF_EXACT_WORDS);
    sum->seen |= seen;
    if (sum->seen & SEEN_NAN)
        *sum = (sf_exact){.seen = SEEN_NAN | SEEN_ELEMENT};
}

void sf_exact_merge(sf_exact *sum, const sf_exact *other) {
    add_to_exact(sum, other->words, other->seen);
}

void sf_exact_add_long(sf_exact *sum, const sf_long_sum *other) {
    add_to_exact(sum, other->words + WORDS_BELOW, other->seen);
}

bool sf_exact_all_finite(const sf_exact *sum) {
    return !(sum->seen & (SEEN_NAN | SEEN_BOTH_INFINITIES));
}

static void negate(sf_long_sum *sum) {
    for (int word = 0; word < WORDS; word++)
        sum->words[word] = ~sum->words[word];
    add_at(sum, 1, 0);
}

static int length_of(uint64_t word) { return word ? WORD_BITS - __builtin_clzll(word) : 0; }

static int bit_length(const sf_long_sum *size) {
    int word = WORDS - 1;
    while (word > 0 && !size->words[word])
        word--;
    return word * WORD_BITS + length_of(size->words[word]);
}

static uint64_t bits_from(const sf_long_sum *size, int position) {
    int word = position / WORD_BITS;
    unsigned __int128 above = word + 1 < WORDS ? size->words[word + 1] : 0;
    return (uint64_t)((above << WORD_BITS | size->words[word]) >> position % WORD_BITS);
}

static bool any_bit_below(const sf_long_sum *size, int position) {
    uint64_t bits = size->words[position / WORD_BITS] & ((UINT64_C(1) << position % WORD_BITS) - 1);
    for (int word = 0; word < position / WORD_BITS; word++)
        bits |= size->words[word];
    return bits;
}

// By hand, since ldexp would flush a subnormal if the caller has asked for that. The leading one
// adds itself to the exponent's field, and so does a carry out of the significand.
static double assemble(uint64_t significand, int position) {
    position -= format_of(SF_F64).lowest;
    for (; position > 0 && length_of(significand) < DBL_MANT_DIG; position--)
        significand *= 2;
    uint64_t bits = position * (UINT64_C(1) << (DBL_MANT_DIG - 1)) + significand;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static double round_size(const sf_long_sum *size, float_format format) {
    int last = bit_length(size) - format.precision;
    if (last < format.lowest)
        last = format.lowest;
    uint64_t significand = bits_from(size, last);
    bool has_half = bits_from(size, last - 1) % 2;
    if (has_half && (significand % 2 || any_bit_below(size, last - 1)))
        significand++;
    if (last + length_of(significand) > format.overflow)
        return INFINITY;
    return significand ? assemble(significand, last) : 0.0;
}

// Whether a sum that is too large might not be, but for its doubt.
static bool might_fit(const sf_long_sum *size, sf_type type) {
    if (size->doubt == 0)
        return false;
    int last = bit_length(size) - WORD_BITS;
    long double least = ldexpl(bits_from(size, last), last + UNIT_EXPONENT) - size->doubt;
    return least < ldexpl(1, format_of(type).overflow + UNIT_EXPONENT);
}

double sf_long_sum_round(const sf_long_sum *sum, sf_type type) {
    if (sum->seen & SEEN_NAN || (sum->seen & SEEN_BOTH_INFINITIES) == SEEN_BOTH_INFINITIES)
        return NAN;
    if (sum->seen & SEEN_BOTH_INFINITIES)
        return sum->seen & SEEN_PLUS_INFINITY ? INFINITY : -INFINITY;
    sf_long_sum size = *sum;
    bool negative = sum->words[WORDS - 1] >> (WORD_BITS - 1);
    if (negative)
        negate(&size);
    double rounded = round_size(&size, format_of(type));
    if (isinf(rounded) && might_fit(&size, type))
        rounded = type == SF_F32 ? FLT_MAX : DBL_MAX;
    bool only_minus_signs = sum->seen == SEEN_ELEMENT;
    return negative || only_minus_signs ? -rounded : rounded;
}

double sf_exact_round(const sf_exact *sum, sf_type type) {
    sf_long_sum widened = {.seen = sum->seen};
    memcpy(widened.words + WORDS_BELOW, sum->words, sizeof sum->words);
    for (int word = WORDS_BELOW + SF_EXACT_WORDS; word < WORDS; word++)
        widened.words[word] = -(sum->words[SF_EXACT_WORDS - 1] >> (WORD_BITS - 1));
    return sf_long_sum_round(&widened, type);
}
