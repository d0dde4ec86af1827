// Significands are added as integers, in a bin per sign and exponent. The bins then go into one
// long fixed-point number, whose lowest bit is the smallest subnormal f64.
#include "reduce/reference_sum.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    FRACTION_BITS = 52,
    EXPONENTS = SF_EXPONENTS,
    NOT_FINITE = EXPONENTS - 1,
    LOWEST_BIT_EXPONENT = -1074,
    DIGIT_BITS = 32,
    DIGITS = (EXPONENTS + 128) / DIGIT_BITS + 2,
};

typedef struct {
    int64_t digits[DIGITS]; // with room for carries until `normalize`
} fixed_point;

static double element_at(sf_type type, const void *elements, uint64_t index) {
    return type == SF_F32 ? ((const float *)elements)[index] : ((const double *)elements)[index];
}

static void add_to_bin(sf_reference_terms *sums, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint64_t bin = bits >> FRACTION_BITS;
    uint64_t leading_one = (uint64_t)(bin % EXPONENTS != 0) << FRACTION_BITS;
    sums->bins[bin] += (bits & ((UINT64_C(1) << FRACTION_BITS) - 1)) | leading_one;
}

static void add_bins(fixed_point *number, const unsigned __int128 *sums, int64_t sign) {
    for (int exponent = 0; exponent < NOT_FINITE; exponent++) {
        int position = exponent ? exponent - 1 : 0; // subnormals share the first exponent's scale
        int digit = position / DIGIT_BITS;
        for (unsigned __int128 rest = sums[exponent]; rest; rest >>= DIGIT_BITS, digit++) {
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

static double round_to(fixed_point number, sf_type type) {
    normalize(&number);
    bool negative = number.digits[DIGITS - 1] < 0;
    for (int digit = 0; negative && digit < DIGITS; digit++)
        number.digits[digit] = -number.digits[digit];
    normalize(&number);

    int top = DIGITS * DIGIT_BITS - 1;
    while (top > 0 && !bit_at(&number, top))
        top--;
    // A sum of f32 has no bits below the smallest subnormal f32, so tiny sums need no rounding.
    int lowest = top + 1 - (type == SF_F32 ? FLT_MANT_DIG : DBL_MANT_DIG);
    lowest = lowest > 0 ? lowest : 0;
    uint64_t significand = 0;
    for (int position = top; position >= lowest; position--)
        significand = 2 * significand + bit_at(&number, position);
    bool past_half = false;
    for (int position = 0; position < lowest - 1; position++)
        past_half |= bit_at(&number, position);
    if (lowest > 0 && bit_at(&number, lowest - 1) && (past_half || significand % 2))
        significand++;

    double size = ldexp((double)significand, lowest + LOWEST_BIT_EXPONENT);
    if (type == SF_F32 && size > FLT_MAX)
        size = INFINITY;
    return negative ? -size : size;
}

void sf_reference_add_terms(sf_reference_terms *terms, sf_type type, const void *elements,
                            const void *partners, uint64_t count) {
    bool has_plus_sign = false;
    for (uint64_t index = 0; index < count; index++) {
        double value = element_at(type, elements, index);
        double partner = partners ? element_at(type, partners, index) : 1;
        double term = value * partner;
        has_plus_sign |= !signbit(term);
        if (!isfinite(term) && !(isfinite(value) && isfinite(partner))) {
            terms->not_finite += term;
            continue;
        }
        // A product of f32 is exact in f64. One of f64 is its rounded value and what that lost.
        add_to_bin(terms, term);
        if (partners && type == SF_F64)
            add_to_bin(terms, fma(value, partner, -term));
    }
    terms->has_plus_sign |= has_plus_sign;
    terms->has_terms |= count > 0;
}

sf_reference_sum sf_reference_round(const sf_reference_terms *terms, sf_type type) {
    fixed_point total = {{0}};
    add_bins(&total, terms->bins, 1);
    fixed_point magnitude = total;
    add_bins(&total, terms->bins + EXPONENTS, -1);
    add_bins(&magnitude, terms->bins + EXPONENTS, 1);
    sf_reference_sum sum = {round_to(total, type), round_to(total, SF_F64),
                            round_to(magnitude, SF_F64), terms->not_finite == 0};
    if (terms->bins[NOT_FINITE] || terms->bins[EXPONENTS + NOT_FINITE]) // a product has overflowed
        sum.rounded = sum.precise = sum.magnitude = INFINITY;
    // Infinities and NaN decide the sum alone, and a zero is -0 only if every term is.
    if (!sum.all_finite)
        sum.rounded = sum.precise = terms->not_finite;
    else if (sum.magnitude == 0 && terms->has_terms && !terms->has_plus_sign)
        sum.rounded = sum.precise = -0.0;
    return sum;
}
