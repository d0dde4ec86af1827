// Goes before a user's CUDA text. The driver tells neither a kernel's parameters nor its mangled
// name, so the kernel becomes a device function, which these two describe and call.
typedef unsigned long long syncfold_word;

__device__ __forceinline__ void syncfold_describe(unsigned *description);
__device__ __forceinline__ void syncfold_call(const syncfold_word *words);

extern "C" __global__ void syncfold_parameters(unsigned *description) {
    syncfold_describe(description);
}

extern "C" __global__ void __launch_bounds__(SYNCFOLD_THREADS)
    syncfold_entry(syncfold_word w0, syncfold_word w1, syncfold_word w2, syncfold_word w3,
                   syncfold_word w4, syncfold_word w5, syncfold_word w6, syncfold_word w7,
                   syncfold_word w8, syncfold_word w9) {
    const syncfold_word words[] = {w0, w1, w2, w3, w4, w5, w6, w7, w8, w9};
    syncfold_call(words);
}

#undef __global__
#define __global__ __device__
#undef __launch_bounds__
#define __launch_bounds__(...)
#define register // C++17 has dropped it

// What kernels take from C's headers, which NVRTC does not have. libcu++ may have defined some.
#pragma nv_diag_suppress 47
#if defined __CUDACC_RTC__
#define SYNCFOLD_LONG long long
#else
#define SYNCFOLD_LONG long
#endif
#ifndef NULL
#define NULL 0
#endif
#define INFINITY __int_as_float(0x7f800000)
#define HUGE_VALF INFINITY
#define HUGE_VAL ((double)INFINITY)
#define NAN __int_as_float(0x7fc00000)
#define FLT_MAX 3.402823466e+38f
#define FLT_MIN 1.175494351e-38f
#define FLT_EPSILON 1.192092896e-7f
#define DBL_MAX 1.7976931348623157e+308
#define DBL_MIN 2.2250738585072014e-308
#define DBL_EPSILON 2.2204460492503131e-16
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295U
#define LONG_MAX 9223372036854775807L
#define LONG_MIN (-LONG_MAX - 1)
#define ULONG_MAX 18446744073709551615UL
#define LLONG_MAX 9223372036854775807LL
#define LLONG_MIN (-LLONG_MAX - 1)
#define ULLONG_MAX 18446744073709551615ULL
#define INT32_MAX INT_MAX
#define INT32_MIN INT_MIN
#define UINT32_MAX UINT_MAX
#define INT64_MAX LONG_MAX
#define INT64_MIN LONG_MIN
#define UINT64_MAX ULONG_MAX
