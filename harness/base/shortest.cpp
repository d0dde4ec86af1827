#include "harness/base/shortest.h"

#include <charconv>

char *put_shortest(char *text, char *limit, double value, bool is_f32, bool has_exponent) {
    const auto format = has_exponent ? std::chars_format::scientific : std::chars_format::fixed;
    return is_f32 ? std::to_chars(text, limit, static_cast<float>(value), format).ptr
                  : std::to_chars(text, limit, value, format).ptr;
}
