// The neutral dialect, spelled in C: all but what belongs to work-groups.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

typedef int32_t i32;
typedef uint32_t u32;
typedef int64_t i64;
typedef uint64_t u64;
typedef float f32;
typedef double f64;
typedef u64 index_t;

#define FUNCTION static inline __attribute__((always_inline, unused))
#define GLOBAL
#define UNROLL _Pragma("GCC unroll 32")
#define ACROSS_LANES _Pragma("omp simd")
#define POSITIVE_INFINITY INFINITY

#define read_relaxed(address) __atomic_load_n(address, __ATOMIC_RELAXED)
#define write_relaxed(address, value) __atomic_store_n(address, value, __ATOMIC_RELAXED)
#define exchange_relaxed(address, value) __atomic_exchange_n(address, value, __ATOMIC_RELAXED)
#define atomic_add_u32(address, amount) __atomic_fetch_add(address, amount, __ATOMIC_RELAXED)
#define atomic_or_u32(address, bits) __atomic_fetch_or(address, bits, __ATOMIC_RELAXED)
#define prefetch_line(address) __builtin_prefetch(address)
#define absolute(value) _Generic((value), float : fabsf, default : fabs)(value)
#define multiply_high(left, right) ((i64)((__int128)(left) * (right) >> 64))

// Said of a loop's iterations.
#ifdef __clang__
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#define WIDEST_VECTORS _Pragma("clang loop vectorize_width(512 / ELEMENT_BITS)")
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#define WIDEST_VECTORS
#endif
