// Half precision. Each operation works on floats and rounds once.
struct __half {
    unsigned short bits;

    __half() = default;
    SYNCFOLD_BUILT_IN __half(float value) {
        unsigned word = __float_as_uint(value);
        float size = __builtin_fabsf(value);
        int exponent = max(int(word >> 23 & 255) - 127, -14);
        // Adding 2^23 rounds to a whole number, with ties to even.
        float scaled =
            size * __int_as_float((127 + 10 - min(exponent, 15)) << 23) + 0x1p23f - 0x1p23f;
        unsigned magnitude = size != size    ? 0x7fff
                             : size >= 65520 ? 0x7c00
                                             : ((exponent + 14) << 10) + (unsigned)scaled;
        bits = (word >> 16 & 0x8000) | magnitude;
    }
    SYNCFOLD_BUILT_IN operator float() const {
        unsigned own = bits, rest = (own & 0x7fff) << 13;
        float size = (own & 0x7c00) == 0x7c00 ? __uint_as_float(rest | 0x7f800000)
                                              : __uint_as_float(rest) * 0x1p112f;
        return own & 0x8000 ? -size : size;
    }
    SYNCFOLD_BUILT_IN __half &operator+=(__half other) {
        return *this = float(*this) + float(other);
    }
};

struct alignas(4) __half2 {
    __half x, y;
};

// clang-format off
SYNCFOLD_IS(float, __half2float, (__half value), value)
SYNCFOLD_IS(__half, __float2half, (float value), value)
SYNCFOLD_IS(__half, __float2half_rn, (float value), value)
SYNCFOLD_IS(__half, __hadd, (__half left, __half right), float(left) + float(right))
SYNCFOLD_IS(__half, __hmul, (__half left, __half right), float(left) * float(right))
SYNCFOLD_IS(__half, __hmin, (__half left, __half right), min(float(left), float(right)))
SYNCFOLD_IS(__half, __hmax, (__half left, __half right), max(float(left), float(right)))
SYNCFOLD_IS(__half2, __hadd2, (__half2 left, __half2 right), (__half2{__hadd(left.x, right.x), __hadd(left.y, right.y)}))
SYNCFOLD_IS(__half2, __float2half2_rn, (float value), (__half2{value, value}))
SYNCFOLD_IS(float2, __half22float2, (__half2 both), (float2{both.x, both.y}))
SYNCFOLD_IS(float, __low2float, (__half2 both), both.x)
SYNCFOLD_IS(float, __high2float, (__half2 both), both.y)
// clang-format on
