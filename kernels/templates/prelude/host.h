// The neutral dialect, spelled in C: as much as operators, loads and the generator need.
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
#define POSITIVE_INFINITY INFINITY
