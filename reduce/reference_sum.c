// Significands are added as integers, in a bin per sign and exponent. The bins then go into one
// long fixed-point number, whose lowest bit is the smallest subnormal f64.
#include "reduce/reference_sum.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FRACTION_BITS = 52,
    EXPONENTS = 2048,
    NOT_FINITE = EXPONENTS - 1,
    LOWEST_BIT_EXPONENT = -1074,
    DIGIT_BITS = 32,
    DIGITS = (EXPONENTS + 128) / DIGIT_BITS + 2,
};

typedef struct {
    unsigned __int128 of[2 * EXPONENTS]; // the positive ones first
} bins;

typedef struct {
    int64_t digits[DIGITS]; // with room for carries until `normalize`
} fixed_point;

static double element_at(sf_type type, const void *elements, uint64_t index) {
    return type == SF_F32 ? ((const float *)elements)[index] : ((const double *)elements)[index];
}

static void add_to_bin(bins *sums, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint64_t bin = bits >> FRACTION_BITS;
    uint64_t leading_one = (uint64_t)(bin % EXPONENTS != 0) << FRACTION_BITS;
    sums->of[bin] += (bits & ((UINT64_C(1) << FRACTION_BITS) - 1)) | leading_one;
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

// Infinities and NaN decide the sum alone, and a zero is -0 only if every term is.
static double special_sum(sf_type type, const void *elements, const void *partners,
                          uint64_t count) {
    double sum = count ? -0.0 : 0.0;
    for (uint64_t index = 0; index < count; index++) {
        double value = element_at(type, elements, index);
        double partner = partners ? element_at(type, partners, index) : 1;
        sum +=
            isfinite(value) && isfinite(partner) ? copysign(0, value) * partner : value * partner;
    }
    return sum;
}

// A product of f32 is exact in f64. One of f64 is its rounded value and what that lost.
static bool add_products(bins *sums, sf_type type, const void *elements, const void *partners,
                         uint64_t count) {
    bool all_finite = true;
    for (uint64_t index = 0; index < count; index++) {
        double value = element_at(type, elements, index);
        double partner = element_at(type, partners, index);
        all_finite &= isfinite(value) && isfinite(partner);
        add_to_bin(sums, value * partner);
        if (type == SF_F64)
            add_to_bin(sums, fma(value, partner, -(value * partner)));
    }
    return all_finite;
}

sf_status sf_sum_exactly(sf_type type, const void *elements, const void *partners, uint64_t count,
                         sf_reference_sum *sum) {
    bins *sums = calloc(1, sizeof *sums);
    if (!sums)
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    bool factors_are_finite = partners && add_products(sums, type, elements, partners, count);
    for (uint64_t index = 0; !partners && index < count; index++)
        add_to_bin(sums, element_at(type, elements, index));
    bool terms_are_finite = !sums->of[NOT_FINITE] && !sums->of[EXPONENTS + NOT_FINITE];

    fixed_point total = {{0}};
    add_bins(&total, sums->of, 1);
    fixed_point magnitude = total;
    add_bins(&total, sums->of + EXPONENTS, -1);
    add_bins(&magnitude, sums->of + EXPONENTS, 1);
    *sum = (sf_reference_sum){round_to(total, type), round_to(total, SF_F64),
                              round_to(magnitude, SF_F64), terms_are_finite || factors_are_finite};
    if (!sum->all_finite || sum->magnitude == 0)
        sum->rounded = sum->precise = special_sum(type, elements, partners, count);
    else if (!terms_are_finite) // a product has overflowed
        sum->rounded = sum->precise = sum->magnitude = INFINITY;
    free(sums);
    return SF_OK;
}
