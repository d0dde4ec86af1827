// Goes before a user's CUDA text. The driver tells neither a kernel's parameters nor its mangled
// name, so the kernel becomes a device function, which these two describe and call.
typedef SYNCFOLD_ELEMENT T; // no macro, as templates name their own parameter T
typedef unsigned long long syncfold_word;

__device__ __forceinline__ void syncfold_describe(unsigned *description);
__device__ __forceinline__ void syncfold_call(const syncfold_word *words);

extern "C" __global__ void syncfold_parameters(unsigned *description) {
    syncfold_describe(description);
}

extern "C" __global__ void __launch_bounds__(GROUP_SIZE)
    syncfold_entry(syncfold_word first, syncfold_word second, syncfold_word third) {
    const syncfold_word words[] = {first, second, third};
    syncfold_call(words);
}

#undef __global__
#define __global__ __device__
#undef __launch_bounds__
#define __launch_bounds__(...)
// NVRTC has no math.h or float.h.
#define INFINITY __int_as_float(0x7f800000)
#define FLT_MAX 3.402823466e+38f
#define DBL_MAX 1.7976931348623157e+308
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
