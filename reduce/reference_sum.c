// Significands are added as integers, in a bin per sign and position. The bins then go into one
// long fixed-point number, whose lowest bit is the square of the smallest subnormal f64.
#include "reduce/reference_sum.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    FRACTION_BITS = 52,
    SIGNIFICAND_BITS = 53,
    EXPONENTS = 2048,
    SUBNORMAL_POSITION = 1074, // of the smallest f64
    LOWEST_BIT_EXPONENT = -2 * SUBNORMAL_POSITION,
    DIGIT_BITS = 32,
    DIGITS = (SF_POSITIONS + 128) / DIGIT_BITS + 2,
};

typedef struct {
    int64_t digits[DIGITS]; // with room for carries until `normalize`
} fixed_point;

static double element_at(sf_type type, const void *elements, uint64_t index) {
    return type == SF_F32 ? ((const float *)elements)[index] : ((const double *)elements)[index];
}

// A finite f64 is significand * 2^position times the smallest subnormal.
typedef struct {
    uint64_t significand;
    unsigned position;
    bool negative;
} float_fields;

static float_fields fields_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    unsigned exponent = (bits >> FRACTION_BITS) % EXPONENTS;
    uint64_t leading_one = (uint64_t)(exponent != 0) << FRACTION_BITS;
    return (float_fields){(bits & ((UINT64_C(1) << FRACTION_BITS) - 1)) | leading_one,
                          exponent - (exponent != 0), bits >> 63};
}

static void add_product(sf_reference_terms *terms, float_fields value, float_fields partner) {
    unsigned __int128 product = (unsigned __int128)value.significand * partner.significand;
    unsigned __int128 *bin =
        &terms->bins[value.negative != partner.negative][value.position + partner.position];
    bin[0] += product & ((UINT64_C(1) << SIGNIFICAND_BITS) - 1);
    bin[SIGNIFICAND_BITS] += product >> SIGNIFICAND_BITS;
}

static void add_bins(fixed_point *number, const unsigned __int128 *sums, int64_t sign) {
    for (int position = 0; position < SF_POSITIONS; position++) {
        int digit = position / DIGIT_BITS;
        for (unsigned __int128 rest = sums[position]; rest; rest >>= DIGIT_BITS, digit++) {
            uint64_t shifted = (uint64_t)(uint32_t)rest << position % DIGIT_BITS;
            number->digits[digit] += sign * (int64_t)(shifted & UINT32_MAX);
            number->digits[digit + 1] += sign * (int64_t)(shifted >> DIGIT_BITS);
        }
    }
}

// Leaves every digit but the highest in [0, 2^32), so that the highest has the sign.
static void normalize(fixed_point *number) {
    for (int digit = 0; digit + 1 < DIGITS; digit++) {
        number->digits[digit + 1] += number->digits[digit] >> DIGIT_BITS;
        number->digits[digit] &= UINT32_MAX;
    }
}

static bool bit_at(const fixed_point *number, int position) {
    return number->digits[position / DIGIT_BITS] >> position % DIGIT_BITS & 1;
}

// The result may lie above the type's range.
static long double round_to(fixed_point number, sf_type type) {
    normalize(&number);
    bool negative = number.digits[DIGITS - 1] < 0;
    for (int digit = 0; negative && digit < DIGITS; digit++)
        number.digits[digit] = -number.digits[digit];
    normalize(&number);

    int top = DIGITS * DIGIT_BITS - 1;
    while (top > 0 && !bit_at(&number, top))
        top--;
    int digits = type == SF_F32 ? FLT_MANT_DIG : DBL_MANT_DIG;
    int smallest = (type == SF_F32 ? FLT_MIN_EXP : DBL_MIN_EXP) - digits - LOWEST_BIT_EXPONENT;
    int lowest = top + 1 - digits > smallest ? top + 1 - digits : smallest;
    uint64_t significand = 0;
    for (int position = top; position >= lowest; position--)
        significand = 2 * significand + bit_at(&number, position);
    bool past_half = false;
    for (int position = 0; position < lowest - 1; position++)
        past_half |= bit_at(&number, position);
    if (bit_at(&number, lowest - 1) && (past_half || significand % 2))
        significand++;

    long double size = ldexpl(significand, lowest + LOWEST_BIT_EXPONENT);
    return negative ? -size : size;
}

// `top` is an element's sign and exponent.
static void add_to_bin(sf_reference_terms *terms, unsigned top, unsigned __int128 amount) {
    unsigned exponent = top % EXPONENTS;
    if (exponent < EXPONENTS - 1)
        terms->bins[top / EXPONENTS][exponent - (exponent != 0) + SUBNORMAL_POSITION] += amount;
}

// Elements first go to bins of 64 bits. Neighbours take turns, or they would queue for one bin.
static inline __attribute__((always_inline)) void
add_elements(sf_reference_terms *terms, sf_type type, const void *elements, uint64_t count) {
    enum { TURNS = 4 };
    uint64_t bins[2 * EXPONENTS][TURNS] = {{0}}, signs = UINT64_MAX;
    uint64_t excess[2 * EXPONENTS]; // of an element's bits over its significand
    for (uint64_t top = 0; top < SF_COUNT(excess); top++)
        excess[top] = (top - (top % EXPONENTS != 0)) << FRACTION_BITS;
    bool all_finite = true;
#pragma GCC unroll 4
    for (uint64_t index = 0; index < count; index++) {
        double value = element_at(type, elements, index);
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        uint64_t top = bits >> FRACTION_BITS, *bin = &bins[top][index % TURNS];
        if (__builtin_expect(__builtin_add_overflow(*bin, bits - excess[top], bin), false)) {
            add_to_bin(terms, top, (unsigned __int128)1 << 64);
            all_finite &= top % EXPONENTS < EXPONENTS - 1;
        }
        signs &= bits;
    }
    for (unsigned top = 0; top < 2 * EXPONENTS; top++) {
        for (unsigned turn = 0; turn < TURNS; turn++) {
            if (bins[top][turn])
                add_to_bin(terms, top, bins[top][turn]);
            all_finite &= !bins[top][turn] || top % EXPONENTS < EXPONENTS - 1;
        }
    }
    for (uint64_t index = 0; !all_finite && index < count; index++)
        if (!isfinite(element_at(type, elements, index)))
            terms->not_finite += element_at(type, elements, index);
    terms->has_plus_sign |= !(signs >> 63);
}

static void add_products(sf_reference_terms *terms, sf_type type, const void *elements,
                         const void *partners, uint64_t count) {
    bool has_plus_sign = false;
    for (uint64_t index = 0; index < count; index++) {
        double value = element_at(type, elements, index);
        double partner = element_at(type, partners, index);
        has_plus_sign |= !signbit(value) == !signbit(partner);
        if (!isfinite(value) || !isfinite(partner))
            terms->not_finite += value * partner;
        else
            add_product(terms, fields_of(value), fields_of(partner));
    }
    terms->has_plus_sign |= has_plus_sign;
}

void sf_reference_add_terms(sf_reference_terms *terms, sf_type type, const void *elements,
                            const void *partners, uint64_t count) {
    terms->has_terms |= count > 0;
    if (partners)
        add_products(terms, type, elements, partners, count);
    else if (type == SF_F32)
        add_elements(terms, SF_F32, elements, count);
    else
        add_elements(terms, SF_F64, elements, count);
}

void sf_reference_merge_terms(sf_reference_terms *terms, const sf_reference_terms *others) {
    for (int sign = 0; sign < 2; sign++)
        for (int position = 0; position < SF_POSITIONS; position++)
            terms->bins[sign][position] += others->bins[sign][position];
    terms->not_finite += others->not_finite;
    terms->has_terms |= others->has_terms;
    terms->has_plus_sign |= others->has_plus_sign;
}

sf_reference_sum sf_reference_round(const sf_reference_terms *terms, sf_type type) {
    fixed_point total = {{0}};
    add_bins(&total, terms->bins[0], 1);
    fixed_point magnitude = total;
    add_bins(&total, terms->bins[1], -1);
    add_bins(&magnitude, terms->bins[1], 1);
    long double rounded = round_to(total, type);
    sf_reference_sum sum = {type == SF_F32 ? (float)rounded : (double)rounded,
                            (double)round_to(total, SF_F64), round_to(magnitude, SF_F64),
                            terms->not_finite == 0};
    // Infinities and NaN decide the sum alone, and a zero is -0 only if every term is.
    if (!sum.all_finite)
        sum.rounded = sum.precise = terms->not_finite;
    else if (sum.precise == 0 && terms->has_terms && !terms->has_plus_sign)
        sum.rounded = sum.precise = -0.0;
    return sum;
}
