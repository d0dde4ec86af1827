#include "harness/data/input/fast_real.h"

#include "harness/data/input/digits.h"

#include <algorithm>
#include <cmath>
#include <fast_float/fast_float.h>

static inline bool is_digit(char letter) { return static_cast<unsigned char>(letter - '0') < 10; }

// from_chars branches on the sign, on the count of digits and on their size, and on random data
// that is hard to predict. So the usual spelling goes straight to the rounding.
template <typename Real>
static inline const char *scan_usual(const char *text, char decimal_mark, Real *value) {
    const bool negative = *text == '-';
    const char *first = text + negative;
    uint64_t digits = 0;
    const char *end = first;
    for (; is_digit(*end); end++)
        digits = digits * 10 + static_cast<uint64_t>(*end - '0');
    if (end == first || *end != decimal_mark)
        return nullptr;
    const char *fraction = end + 1;
    const bool starts_with_zero = *first == '0';
    end = append_digits(fraction, &digits);
    if (end == fraction ||
        end - first - starts_with_zero > 20) // 19 digits fit, and the mark is among them
        return nullptr;
    int64_t exponent = fraction - end;
    if ((*end | ' ') == 'e') {
        const char *size_start = end + 1 + ((end[1] == '-') | (end[1] == '+'));
        uint64_t size = 0;
        const ptrdiff_t count = append_digits(size_start, &size) - size_start;
        if (count == 0 || count > 3)
            return nullptr;
        exponent += end[1] == '-' ? -static_cast<int64_t>(size) : static_cast<int64_t>(size);
        end = size_start + count;
    }
    // A short decimal is the quotient of two numbers that the type holds exactly.
    using format = fast_float::binary_format<Real>;
    if (digits < (sizeof(Real) == 4 ? 10000000U : 10000000000000U) && exponent <= 0 &&
        exponent >= format::min_exponent_fast_path()) {
        const Real size =
            static_cast<Real>(static_cast<int64_t>(digits)) / format::exact_power_of_ten(-exponent);
        *value = std::copysign(size, static_cast<Real>(1 - 2 * static_cast<int>(negative)));
        return end;
    }
    const auto rounded = fast_float::compute_float<format>(exponent, digits);
    fast_float::to_float(negative, rounded, *value);
    return rounded.power2 < 0 ? nullptr : end;
}

// Kept apart, so that the usual way saves no registers for it.
template <typename Real>
__attribute__((noinline)) static const char *scan_any(const char *text, const char *end,
                                                      char decimal_mark, Real *value) {
    text += *text == '+' && text[1] != '-';
    const fast_float::parse_options options{fast_float::chars_format::general, decimal_mark};
    const auto result = fast_float::from_chars_advanced(text, end, *value, options);
    if (result.ec != std::errc())
        return nullptr;
    // "5," and ",5" are no numbers, unlike "5." and ".5".
    const char *comma = std::find(text, result.ptr, ',');
    const bool is_between_digits = comma > text && is_digit(comma[-1]) && is_digit(comma[1]);
    return comma == result.ptr || is_between_digits ? result.ptr : nullptr;
}

const char *scan_f64(const char *text, const char *end, char decimal_mark, double *value) {
    const char *usual_end = scan_usual(text, decimal_mark, value);
    return usual_end ? usual_end : scan_any(text, end, decimal_mark, value);
}

const char *scan_f32(const char *text, const char *end, char decimal_mark, float *value) {
    const char *usual_end = scan_usual(text, decimal_mark, value);
    return usual_end ? usual_end : scan_any(text, end, decimal_mark, value);
}
