// The long integer behind an sf_exact: adding to it, and rounding it.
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

enum { WORD_BITS = 64, UNIT_EXPONENT = DBL_MIN_EXP - DBL_MANT_DIG };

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
    return (float_format){DBL_MANT_DIG, 0, DBL_MAX_EXP - UNIT_EXPONENT};
}

static void add_at(sf_exact *sum, int64_t value, int position) {
    __int128 rest = (__int128)value * ((__int128)1 << position % WORD_BITS);
    for (int word = position / WORD_BITS; rest && word < SF_EXACT_WORDS; word++) {
        rest += sum->words[word];
        sum->words[word] = (uint64_t)rest;
        rest >>= WORD_BITS;
    }
}

void sf_exact_add_slots(sf_exact *sum, sf_type type, const int64_t *slots, uint64_t columns) {
    int slot_count = SLOTS_FOR(8 * sf_type_bytes(type));
    int lowest = format_of(type).lowest;
    sum->seen |= SEEN_ELEMENT;
    for (int slot = 0; slot < slot_count; slot++) {
        for (uint64_t column = 0; column < columns; column++) {
            int64_t value = slots[slot * columns + column];
            if (value && slot < SLOT_FIRST_DIGIT)
                sum->seen |= 1U << slot;
            else if (value)
                add_at(sum, value, lowest + (slot - SLOT_FIRST_DIGIT) * DIGIT_BITS);
        }
    }
}

void sf_exact_merge(sf_exact *sum, const sf_exact *other) {
    unsigned __int128 carried = 0;
    for (int word = 0; word < SF_EXACT_WORDS; word++) {
        carried = (carried >> WORD_BITS) + sum->words[word] + other->words[word];
        sum->words[word] = (uint64_t)carried;
    }
    sum->seen |= other->seen;
}

bool sf_exact_all_finite(const sf_exact *sum) {
    return !(sum->seen & (SEEN_NAN | SEEN_BOTH_INFINITIES));
}

static void negate(sf_exact *sum) {
    for (int word = 0; word < SF_EXACT_WORDS; word++)
        sum->words[word] = ~sum->words[word];
    add_at(sum, 1, 0);
}

static int length_of(uint64_t word) { return word ? WORD_BITS - __builtin_clzll(word) : 0; }

static int bit_length(const sf_exact *size) {
    int word = SF_EXACT_WORDS - 1;
    while (word > 0 && !size->words[word])
        word--;
    return word * WORD_BITS + length_of(size->words[word]);
}

static uint64_t bits_from(const sf_exact *size, int position) {
    int word = position / WORD_BITS;
    unsigned __int128 above = word + 1 < SF_EXACT_WORDS ? size->words[word + 1] : 0;
    return (uint64_t)((above << WORD_BITS | size->words[word]) >> position % WORD_BITS);
}

static bool any_bit_below(const sf_exact *size, int position) {
    uint64_t bits = size->words[position / WORD_BITS] & ((UINT64_C(1) << position % WORD_BITS) - 1);
    for (int word = 0; word < position / WORD_BITS; word++)
        bits |= size->words[word];
    return bits;
}

// By hand, since ldexp would flush a subnormal if the caller has asked for that. The leading one
// adds itself to the exponent's field, and so does a carry out of the significand.
static double assemble(uint64_t significand, int position) {
    for (; position > 0 && length_of(significand) < DBL_MANT_DIG; position--)
        significand *= 2;
    uint64_t bits = position * (UINT64_C(1) << (DBL_MANT_DIG - 1)) + significand;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static double round_size(const sf_exact *size, float_format format) {
    int last = bit_length(size) - format.precision;
    if (last < format.lowest)
        last = format.lowest;
    uint64_t significand = bits_from(size, last);
    bool has_half = last > 0 && bits_from(size, last - 1) % 2;
    if (has_half && (significand % 2 || any_bit_below(size, last - 1)))
        significand++;
    if (last + length_of(significand) > format.overflow)
        return INFINITY;
    return significand ? assemble(significand, last) : 0.0;
}

double sf_exact_round(const sf_exact *sum, sf_type type) {
    if (sum->seen & SEEN_NAN || (sum->seen & SEEN_BOTH_INFINITIES) == SEEN_BOTH_INFINITIES)
        return NAN;
    if (sum->seen & SEEN_BOTH_INFINITIES)
        return sum->seen & SEEN_PLUS_INFINITY ? INFINITY : -INFINITY;
    sf_exact size = *sum;
    bool negative = sum->words[SF_EXACT_WORDS - 1] >> (WORD_BITS - 1);
    if (negative)
        negate(&size);
    double rounded = round_size(&size, format_of(type));
    bool only_minus_signs = sum->seen == SEEN_ELEMENT;
    return negative || only_minus_signs ? -rounded : rounded;
}
