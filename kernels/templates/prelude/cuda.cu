// The neutral dialect, spelled in CUDA. It needs no header, as NVRTC has none.
typedef int i32;
typedef unsigned int u32;
typedef long long i64;
typedef unsigned long long u64;
typedef float f32;
typedef double f64;
typedef u64 index_t;

#ifdef GROUPS_PER_UNIT // else ptxas may spill registers to make room for groups that never come
#define KERNEL extern "C" __global__ __launch_bounds__(WORK_ITEMS, GROUPS_PER_UNIT)
#else
#define KERNEL extern "C" __global__ __launch_bounds__(WORK_ITEMS)
#endif
#define FUNCTION __device__ __forceinline__
#define GLOBAL
#define LOCAL                    // qualifies a pointer
#define LOCAL_STORAGE __shared__ // declares a variable of the group
#define UNROLL _Pragma("unroll")
#define ACROSS_LANES UNROLL
#define KEEP_LOOP _Pragma("unroll 1")
#define WIDEST_VECTORS
#define INDEPENDENT
#define POSITIVE_INFINITY __int_as_float(0x7f800000)

#define local_id() ((u32)threadIdx.x)
#define group_id() ((index_t)blockIdx.x)
#define group_count() ((index_t)gridDim.x)
#define group_barrier() __syncthreads()
#define group_barrier_global() __syncthreads()

typedef uint4 bytes16_t;
#define read_16_bytes(address) __ldg((const bytes16_t *)(address))

#define warp_sync() __syncwarp(0xffffffffu)
#define shuffle_word_up(word, distance) __shfl_up_sync(0xffffffffu, word, distance)
#define shuffle_word_down(word, distance) __shfl_down_sync(0xffffffffu, word, distance)
#define shuffle_word_xor(word, distance) __shfl_xor_sync(0xffffffffu, word, distance)

#define exchange_relaxed(address, value) atomicExch(address, value)
#define atomic_add_u32(address, amount) atomicAdd(address, (u32)(amount))
#define atomic_max_u32(address, value) atomicMax(address, (u32)(value))
#define atomic_or_u32(address, bits) atomicOr(address, (u32)(bits))
#define prefetch_line(address)
#define absolute(value) fabs(value)
#define multiply_high(left, right) __mul64hi(left, right)
#define device_fence() __threadfence()

// `read_relaxed` and `write_relaxed` are for a race that is meant. `add_and_synchronize` returns
// the old value, and whatever earlier callers wrote before their call is visible after it.
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208 && __CUDA_ARCH__ >= 700
#define read_relaxed(address)                                                                      \
    __nv_atomic_load_n(address, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE)
#define write_relaxed(address, value)                                                              \
    __nv_atomic_store_n(address, value, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE)

FUNCTION u32 add_and_synchronize(u32 *counter, u32 amount) {
    return __nv_atomic_fetch_add(counter, amount, __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_DEVICE);
}
#else // before CUDA 12.8, volatile and two full fences do the same, a little more slowly
#define read_relaxed(address) (*(volatile decltype(+*(address)) *)(address))
#define write_relaxed(address, value) (read_relaxed(address) = (value))

FUNCTION u32 add_and_synchronize(u32 *counter, u32 amount) {
    __threadfence();
    u32 before = atomicAdd(counter, amount);
    __threadfence();
    return before;
}
#endif

// Likewise, for a caller that only looks.
FUNCTION u32 read_and_synchronize(u32 *counter) {
    u32 seen = read_relaxed(counter);
    device_fence();
    return seen;
}
