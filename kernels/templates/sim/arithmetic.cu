// Vector types, and the functions on numbers that need no header in CUDA.
#define SYNCFOLD_VECTORS(name, Type)                                                               \
    struct alignas(2 * sizeof(Type)) name##2 {                                                     \
        Type x, y;                                                                                 \
    };                                                                                             \
    struct alignas(sizeof(Type) < 4 ? 4 * sizeof(Type) : 16) name##4 {                             \
        Type x, y, z, w;                                                                           \
    };                                                                                             \
    SYNCFOLD_BUILT_IN name##2 make_##name##2(Type x, Type y) { return {x, y}; }                    \
    SYNCFOLD_BUILT_IN name##3 make_##name##3(Type x, Type y, Type z) { return {x, y, z}; }         \
    SYNCFOLD_BUILT_IN name##4 make_##name##4(Type x, Type y, Type z, Type w) {                     \
        return {x, y, z, w};                                                                       \
    }
#define SYNCFOLD_ALL_VECTORS(name, Type)                                                           \
    struct name##3 {                                                                               \
        Type x, y, z;                                                                              \
    };                                                                                             \
    SYNCFOLD_VECTORS(name, Type)

// clang-format off
SYNCFOLD_ALL_VECTORS(char, signed char)
SYNCFOLD_ALL_VECTORS(uchar, unsigned char)
SYNCFOLD_ALL_VECTORS(short, short)
SYNCFOLD_ALL_VECTORS(ushort, unsigned short)
SYNCFOLD_ALL_VECTORS(int, int)
SYNCFOLD_VECTORS(uint, unsigned)
SYNCFOLD_ALL_VECTORS(long, long)
SYNCFOLD_ALL_VECTORS(ulong, unsigned long)
SYNCFOLD_ALL_VECTORS(longlong, long long)
SYNCFOLD_ALL_VECTORS(ulonglong, unsigned long long)
SYNCFOLD_ALL_VECTORS(float, float)
SYNCFOLD_ALL_VECTORS(double, double)

// The forms for float are templates, so that they give way to those of <math.h>.
#define SYNCFOLD_FOR_FLOAT template <typename Type> SYNCFOLD_BUILT_IN typename syncfold_sim::only_if<syncfold_sim::is_single<Type>, Type>::type
#define SYNCFOLD_UNARY(name)                                                                       \
    extern "C" double name(double) noexcept;                                                       \
    extern "C" float name##f(float) noexcept;                                                      \
    SYNCFOLD_FOR_FLOAT name(Type value) { return name##f(value); }
#define SYNCFOLD_BINARY(name)                                                                      \
    extern "C" double name(double, double) noexcept;                                               \
    extern "C" float name##f(float, float) noexcept;                                               \
    SYNCFOLD_FOR_FLOAT name(Type left, Type right) { return name##f(left, right); }

SYNCFOLD_UNARY(fabs) SYNCFOLD_UNARY(sqrt) SYNCFOLD_UNARY(cbrt) SYNCFOLD_UNARY(floor) SYNCFOLD_UNARY(ceil)
SYNCFOLD_UNARY(trunc) SYNCFOLD_UNARY(round) SYNCFOLD_UNARY(rint) SYNCFOLD_UNARY(exp) SYNCFOLD_UNARY(exp2)
SYNCFOLD_UNARY(expm1) SYNCFOLD_UNARY(log) SYNCFOLD_UNARY(log2) SYNCFOLD_UNARY(log10) SYNCFOLD_UNARY(log1p)
SYNCFOLD_UNARY(sin) SYNCFOLD_UNARY(cos) SYNCFOLD_UNARY(tan) SYNCFOLD_UNARY(asin) SYNCFOLD_UNARY(acos)
SYNCFOLD_UNARY(atan) SYNCFOLD_UNARY(tanh) SYNCFOLD_UNARY(erf) SYNCFOLD_UNARY(erfc)
SYNCFOLD_BINARY(fmin) SYNCFOLD_BINARY(fmax) SYNCFOLD_BINARY(fmod) SYNCFOLD_BINARY(pow)
SYNCFOLD_BINARY(atan2) SYNCFOLD_BINARY(hypot) SYNCFOLD_BINARY(copysign)

extern "C" double fma(double, double, double) noexcept;
extern "C" float fmaf(float, float, float) noexcept;
SYNCFOLD_FOR_FLOAT fma(Type left, Type right, Type addend) { return fmaf(left, right, addend); }

#define SYNCFOLD_ANY template <typename Type> SYNCFOLD_BUILT_IN
SYNCFOLD_ANY bool isnan(const Type &value) { return __builtin_isnan(value); }
SYNCFOLD_ANY bool isinf(const Type &value) { return __builtin_isinf(value); }
SYNCFOLD_ANY bool isfinite(const Type &value) { return __builtin_isfinite(value); }
SYNCFOLD_ANY bool signbit(const Type &value) { return __builtin_signbit(value); }
SYNCFOLD_ANY Type abs(const Type &value) { return value < 0 ? -value : value + 0; }
SYNCFOLD_ANY Type __ldg(const Type *address) { return *address; }
SYNCFOLD_ANY Type __ldca(const Type *address) { return *address; }
SYNCFOLD_ANY Type __ldcg(const Type *address) { return *address; }
SYNCFOLD_ANY Type __ldcs(const Type *address) { return *address; }
SYNCFOLD_ANY Type __ldcv(const Type *address) { return *address; }
SYNCFOLD_ANY void __stcg(Type *address, syncfold_sim::just<Type> value) { *address = value; }
SYNCFOLD_ANY void __stcs(Type *address, syncfold_sim::just<Type> value) { *address = value; }

// Like fmin and fmax, these pass over a NaN. Being less special, they give way to a user's own.
#define SYNCFOLD_EXTREME(name, wins)                                                               \
    template <typename Left, typename Right> SYNCFOLD_BUILT_IN auto name(Left left, Right right) -> decltype(left + right) { \
        decltype(left + right) one = left, other = right;                                          \
        return other wins one || one != one ? other : one;                                         \
    }
SYNCFOLD_EXTREME(min, <)
SYNCFOLD_EXTREME(max, >)

#define SYNCFOLD_IS(Result, name, parameters, value) SYNCFOLD_BUILT_IN Result name parameters { return value; }
SYNCFOLD_IS(float, __int_as_float, (int bits), __builtin_bit_cast(float, bits))
SYNCFOLD_IS(float, __uint_as_float, (unsigned bits), __builtin_bit_cast(float, bits))
SYNCFOLD_IS(int, __float_as_int, (float value), __builtin_bit_cast(int, value))
SYNCFOLD_IS(unsigned, __float_as_uint, (float value), __builtin_bit_cast(unsigned, value))
SYNCFOLD_IS(double, __longlong_as_double, (long long bits), __builtin_bit_cast(double, bits))
SYNCFOLD_IS(long long, __double_as_longlong, (double value), __builtin_bit_cast(long long, value))
SYNCFOLD_IS(int, __double2hiint, (double value), __double_as_longlong(value) >> 32)
SYNCFOLD_IS(int, __double2loint, (double value), __double_as_longlong(value))
SYNCFOLD_IS(double, __hiloint2double, (int high, int low), __longlong_as_double((long long)high << 32 | (unsigned)low))
SYNCFOLD_IS(int, __popc, (unsigned bits), __builtin_popcount(bits))
SYNCFOLD_IS(int, __popcll, (unsigned long long bits), __builtin_popcountll(bits))
SYNCFOLD_IS(int, __ffs, (int bits), __builtin_ffs(bits))
SYNCFOLD_IS(int, __ffsll, (long long bits), __builtin_ffsll(bits))
SYNCFOLD_IS(int, __clz, (int bits), bits ? __builtin_clz(bits) : 32)
SYNCFOLD_IS(int, __clzll, (long long bits), bits ? __builtin_clzll(bits) : 64)
SYNCFOLD_IS(int, __mul24, (int left, int right), (left << 8 >> 8) * (right << 8 >> 8))
SYNCFOLD_IS(unsigned, __umul24, (unsigned left, unsigned right), (left & 0xffffff) * (right & 0xffffff))
SYNCFOLD_IS(int, __mulhi, (int left, int right), (long long)left * right >> 32)
SYNCFOLD_IS(unsigned, __umulhi, (unsigned left, unsigned right), (unsigned long long)left * right >> 32)
SYNCFOLD_IS(long long, __mul64hi, (long long left, long long right), (__int128)left * right >> 64)
SYNCFOLD_IS(unsigned long long, __umul64hi, (unsigned long long left, unsigned long long right), (unsigned __int128)left * right >> 64)
SYNCFOLD_IS(float, __fadd_rn, (float left, float right), left + right)
SYNCFOLD_IS(float, __fsub_rn, (float left, float right), left - right)
SYNCFOLD_IS(float, __fmul_rn, (float left, float right), left * right)
SYNCFOLD_IS(float, __fmaf_rn, (float left, float right, float addend), fmaf(left, right, addend))
SYNCFOLD_IS(double, __dadd_rn, (double left, double right), left + right)
SYNCFOLD_IS(double, __dsub_rn, (double left, double right), left - right)
SYNCFOLD_IS(double, __dmul_rn, (double left, double right), left * right)
SYNCFOLD_IS(float, __fdividef, (float over, float under), over / under)
SYNCFOLD_IS(float, rsqrtf, (float value), 1 / sqrtf(value))
// clang-format on

#define CUDART_INF_F __builtin_inff()
#define CUDART_INF __builtin_inf()
#define CUDART_NAN_F __builtin_nanf("")
#define CUDART_NAN __builtin_nan("")

namespace cuda::std {
template <typename Type> struct numeric_limits {
    static constexpr bool has_infinity = syncfold_sim::is_float<Type>, is_signed = Type(-1) < 0;

    static constexpr Type max() {
        if constexpr (has_infinity)
            return sizeof(Type) == 4 ? __FLT_MAX__ : __DBL_MAX__;
        else
            return ~0ULL >> (64 - 8 * sizeof(Type) + is_signed);
    }
    static constexpr Type lowest() { return has_infinity ? -max() : is_signed ? -max() - 1 : 0; }
    static constexpr Type min() {
        if constexpr (has_infinity)
            return sizeof(Type) == 4 ? __FLT_MIN__ : __DBL_MIN__;
        else
            return lowest();
    }
    static constexpr Type infinity() { return has_infinity ? __builtin_inf() : 0; }
};
} // namespace cuda::std

// glibc has functions of these names.
#define __expf expf
#define __logf logf
#define __powf powf
#define __sinf sinf
#define __cosf cosf
