#include "harness/data/decimal.h"

#include <stddef.h>
#include <string.h>

// 10^19 and 5^27 are the last of their powers to fit in 64 bits.
enum { MOST_DIGITS = 19, LARGEST_EXPONENT = 27, MOST_LETTERS = 60, MOST_EXPONENT_DIGITS = 3 };

typedef unsigned __int128 wide;

// clang-format off
static const uint64_t powers_of_five[LARGEST_EXPONENT + 1] = {
    1, 5, 25, 125, 625, 3125, 15625, 78125, 390625, 1953125, 9765625, 48828125, 244140625,
    1220703125, 6103515625, 30517578125, 152587890625, 762939453125, 3814697265625, 19073486328125,
    95367431640625, 476837158203125, 2384185791015625, 11920928955078125, 59604644775390625,
    298023223876953125, 1490116119384765625, 7450580596923828125};
// clang-format on

// Wraps if there are too many, which the caller tells by their count.
static const char *append_digits(const char *text, uint64_t *digits) {
    uint64_t sum = *digits;
    for (; *text >= '0' && *text <= '9'; text++)
        sum = sum * 10 + (uint64_t)(*text - '0');
    *digits = sum;
    return text;
}

static const char *skip_sign(const char *text) { return text + ((*text == '-') | (*text == '+')); }

static const char *scan_exponent(const char *text, decimal *number) {
    const char *first = skip_sign(text);
    uint64_t size = 0;
    const char *end = append_digits(first, &size);
    if (end == first || end - first > MOST_EXPONENT_DIGITS)
        return NULL;
    number->exponent += *text == '-' ? -(int)size : (int)size;
    number->is_integer = false;
    return end;
}

static ptrdiff_t count_leading_zeros(const char *text, const char *end) {
    ptrdiff_t zeros = 0;
    for (; text < end && (*text == '0' || *text == '.'); text++)
        zeros += *text == '0';
    return zeros;
}

const char *scan_decimal(const char *text, decimal *number) {
    *number = (decimal){.negative = *text == '-', .is_integer = true};
    const char *first = skip_sign(text);
    const char *end = append_digits(first, &number->digits);
    ptrdiff_t count = end - first;
    if (*end == '.') {
        const char *fraction = end + 1;
        end = append_digits(fraction, &number->digits);
        count += end - fraction;
        number->exponent = (int)(fraction - end);
        number->is_integer = false;
    }
    if (count == 0 || count > MOST_LETTERS ||
        (count > MOST_DIGITS && count - count_leading_zeros(first, end) > MOST_DIGITS))
        return NULL;
    if (*end == 'e' || *end == 'E')
        end = scan_exponent(end + 1, number);
    return number->exponent < -LARGEST_EXPONENT || number->exponent > LARGEST_EXPONENT ? NULL : end;
}

static int bit_length(uint64_t value) { return value ? 64 - __builtin_clzll(value) : 0; }

// The magnitude is about the result times 2^twos. Where that is inexact, the result has over 60
// bits and is made odd, so that it rounds to 53 or 24 bits as the exact value does.
static int64_t to_binary(const decimal *number, int *twos) {
    if (number->exponent >= 0 || number->digits == 0) {
        wide product = number->digits ? (wide)number->digits * powers_of_five[number->exponent] : 0;
        int dropped = bit_length((uint64_t)(product >> 63));
        *twos = number->exponent + dropped;
        return (int64_t)(product >> dropped) | (product >> dropped << dropped != product);
    }
    uint64_t divisor = powers_of_five[-number->exponent];
    int added = 62 + bit_length(divisor) - bit_length(number->digits);
    wide dividend = (wide)number->digits << added;
    uint64_t quotient = (uint64_t)(dividend / divisor);
    *twos = number->exponent - added;
    return (int64_t)quotient | ((wide)quotient * divisor != dividend);
}

// The exponents here are far from either end of f64, so multiplying by this is exact.
static double signed_power_of_two(bool negative, int twos) {
    uint64_t bits = (uint64_t)negative << 63 | (uint64_t)(1023 + twos) << 52;
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

double decimal_to_f64(const decimal *number) {
    int twos;
    double significand = (double)to_binary(number, &twos);
    return significand * signed_power_of_two(number->negative, twos);
}

double decimal_to_f32(const decimal *number) {
    int twos;
    float significand = (float)to_binary(number, &twos);
    return significand * signed_power_of_two(number->negative, twos);
}
