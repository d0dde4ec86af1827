// CUDA's keywords and built-in variables, for compiling a kernel as C++ for the simulated GPU.
#define __CUDA_ARCH__ 900
#define __CUDACC__ 1
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0

// GCC does not watch a struct that a call takes or returns by value, so calls are inlined.
#ifndef __global__
#define __global__ __attribute__((flatten))
#endif
#define __device__
#define __host__
#define __constant__
#define __managed__
#define __grid_constant__
#define __forceinline__ inline __attribute__((always_inline))
#define __inline__ inline
#define __noinline__ // no attribute, as the C++ library has this word inside its own
#define __launch_bounds__(...)
#define __cluster_dims__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __shared__ thread_local __attribute__((aligned(SYNCFOLD_SLOT_BYTES)))
#define __builtin_assume(condition) (void)0

// The frames of these are left out when a finding names a line.
#define SYNCFOLD_BUILT_IN inline __attribute__((always_inline))

using size_t = decltype(sizeof 0);
using uint = unsigned;
constexpr int warpSize = 32;

// It is constant for any one thread, and so reading it is no access.
extern "C" const syncfold_port_fields syncfold_port;
extern "C" unsigned long long syncfold_ask(syncfold_request request, unsigned how = 0,
                                           unsigned long long first = 0,
                                           unsigned long long second = 0,
                                           unsigned long long third = 0);

using uint3 = syncfold_triple;
constexpr const uint3 &threadIdx = syncfold_port.thread, &blockIdx = syncfold_port.block;
constexpr const uint3 &blockDim = syncfold_port.block_size, &gridDim = syncfold_port.grid_size;

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    constexpr dim3(uint3 triple) : x(triple.x), y(triple.y), z(triple.z) {}
};

namespace syncfold_sim {

using word = unsigned long long;

template <typename Type> struct same { using type = Type; };
// A parameter of this type takes no part in deducing it.
template <typename Type> using just = typename same<Type>::type;

template <bool, typename Type> struct only_if {};
template <typename Type> struct only_if<true, Type> { using type = Type; };

template <typename Type> constexpr bool is_single = __is_same(Type, float);
template <typename Type>
constexpr bool is_float = __is_same(Type, float) || __is_same(Type, double);

template <typename Type> SYNCFOLD_BUILT_IN word bits_of(Type value) {
    static_assert(sizeof value <= sizeof(word), "the value is wider than 8 bytes");
    if constexpr (__is_same(Type, float))
        return __builtin_bit_cast(unsigned, value);
    else if constexpr (__is_same(Type, double))
        return __builtin_bit_cast(word, value);
    else
        return (word)value;
}

template <typename Type> SYNCFOLD_BUILT_IN Type from_bits(word bits) {
    if constexpr (__is_same(Type, float))
        return __builtin_bit_cast(float, (unsigned)bits);
    else if constexpr (__is_same(Type, double))
        return __builtin_bit_cast(double, bits);
    else
        return (Type)bits;
}

template <typename Type>
constexpr unsigned flags_of = (sizeof(Type) == 8 ? SYNCFOLD_WIDE : 0) |
                              (is_float<Type> ? SYNCFOLD_FLOAT : 0) |
                              (Type(-1) < Type(0) ? SYNCFOLD_SIGNED : 0);

template <auto kernel> struct entry;

template <typename... Arguments, void (*kernel)(Arguments...)> struct entry<kernel> {
    template <size_t... positions> struct each {
        __attribute__((no_sanitize("thread"), noinline)) static void call(void **arguments) {
            kernel(*static_cast<Arguments *>(arguments[positions])...);
        }
    };
    static constexpr syncfold_kernel describe(const char *parameters) {
        return {each<__integer_pack(sizeof...(Arguments))...>::call,
                sizeof...(Arguments),
                {sizeof(Arguments)...},
                parameters};
    }
};

} // namespace syncfold_sim

#define SYNCFOLD_EXPORT(name, parameters)                                                          \
    extern "C" __attribute__((visibility("default"), externally_visible))                          \
    const syncfold_kernel syncfold_kernel_##name =                                                 \
        syncfold_sim::entry<name>::describe(parameters);

// Every module must show this race before it is believed.
inline void syncfold_planted_race(unsigned *word) { *word = threadIdx.x; }
SYNCFOLD_EXPORT(syncfold_planted_race, "word;")

SYNCFOLD_BUILT_IN void __trap() { syncfold_ask(SYNCFOLD_TRAP); }
SYNCFOLD_BUILT_IN void __nanosleep(unsigned) {}
extern "C" int printf(const char *format, ...);

// The C library's own would hide their accesses.
extern "C" SYNCFOLD_BUILT_IN void *memcpy(void *target, const void *source, size_t bytes) noexcept {
    for (size_t i = 0; i < bytes; i++)
        static_cast<char *>(target)[i] = static_cast<const char *>(source)[i];
    return target;
}

extern "C" SYNCFOLD_BUILT_IN void *memset(void *target, int byte, size_t bytes) noexcept {
    for (size_t i = 0; i < bytes; i++)
        static_cast<char *>(target)[i] = (char)byte;
    return target;
}

#define assert(condition) ((condition) ? (void)0 : __trap())
