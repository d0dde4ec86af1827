// The neutral dialect, spelled in OpenCL C.
#pragma OPENCL FP_CONTRACT OFF

typedef int i32;
typedef uint u32;
typedef long i64;
typedef ulong u64;
typedef float f32;
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double f64;
#endif
typedef u64 index_t;

#if defined(WARP_WIDTH) && defined(FIX_SUB_GROUP_SIZE)
#define WARP_ATTRIBUTE __attribute__((intel_reqd_sub_group_size(WARP_WIDTH)))
#else
#define WARP_ATTRIBUTE
#endif

#define KERNEL __kernel __attribute__((reqd_work_group_size(WORK_ITEMS, 1, 1))) WARP_ATTRIBUTE
#ifdef NO_INLINING
#define FUNCTION static
#else
#define FUNCTION static inline __attribute__((always_inline))
#endif
#define GLOBAL __global
#define LOCAL __local         // qualifies a pointer
#define LOCAL_STORAGE __local // declares a variable of the group
#define UNROLL _Pragma("unroll")
#define ACROSS_LANES UNROLL
#define KEEP_LOOP _Pragma("unroll 1")
#ifdef ON_CPU // left to itself, Clang takes too few elements a step to keep the vector units busy
#pragma clang diagnostic ignored "-Wpass-failed"
#define WIDEST_VECTORS _Pragma("clang loop vectorize_width(512 / ELEMENT_BITS)")
#else
#define WIDEST_VECTORS
#endif
#define INDEPENDENT
#define POSITIVE_INFINITY INFINITY

#define local_id() ((u32)get_local_id(0))
#define group_id() ((index_t)get_group_id(0))
#define group_count() ((index_t)get_num_groups(0))
#define group_barrier() barrier(CLK_LOCAL_MEM_FENCE)

typedef uint4 bytes16_t;
#define read_16_bytes(address) (*(GLOBAL const bytes16_t *)(address))

// For a race that is meant. OpenCL 1.2 has no atomic load or store.
#define read_relaxed(address) (*(volatile __typeof__(*(address)) *)(address))
#define write_relaxed(address, value) (read_relaxed(address) = (value))
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif
#define exchange_relaxed(address, value) atom_xchg(address, value)
#define atomic_add_u32(address, amount) atomic_add(address, (u32)(amount))
#define atomic_max_u32(address, value) atomic_max(address, (u32)(value))
#define atomic_or_u32(address, bits) atomic_or(address, (u32)(bits))
#define absolute(value) fabs(value)
#define multiply_high(left, right) mul_hi(left, right)
#ifdef POCL_DEVICE_ADDRESS_BITS // PoCL's own prefetch does nothing
#define prefetch_line(address) __builtin_prefetch(address)
#else
#define prefetch_line(address) prefetch((GLOBAL const uchar *)(address), 1)
#endif

#ifdef INLINE_PTX
// NVIDIA's OpenCL has no sub-groups, and its mem_fence stops at the group. It does take PTX.
FUNCTION void warp_sync(void) { __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory"); }

FUNCTION u32 shuffle_word_up(u32 word, u32 distance) {
    u32 received;
    __asm__ volatile("shfl.sync.up.b32 %0, %1, %2, 0, 0xffffffff;"
                     : "=r"(received)
                     : "r"(word), "r"(distance));
    return received;
}

FUNCTION u32 shuffle_word_down(u32 word, u32 distance) {
    u32 received;
    __asm__ volatile("shfl.sync.down.b32 %0, %1, %2, 31, 0xffffffff;"
                     : "=r"(received)
                     : "r"(word), "r"(distance));
    return received;
}

FUNCTION u32 shuffle_word_xor(u32 word, u32 distance) {
    u32 received;
    __asm__ volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, 0xffffffff;"
                     : "=r"(received)
                     : "r"(word), "r"(distance));
    return received;
}

FUNCTION void device_fence(void) { __asm__ volatile("membar.gl;" ::: "memory"); }

FUNCTION u32 add_and_synchronize(GLOBAL u32 *counter, u32 amount) {
    device_fence();
    u32 before = atomic_add(counter, amount);
    device_fence();
    return before;
}

FUNCTION u32 read_and_synchronize(GLOBAL u32 *counter) {
    u32 seen = *(volatile GLOBAL u32 *)counter;
    device_fence();
    return seen;
}
#elif defined(DEVICE_FENCE)
#define device_fence()                                                                             \
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_device)

// Returns the old value. Whatever earlier callers wrote before their call is visible after this
// one.
FUNCTION u32 add_and_synchronize(GLOBAL u32 *counter, u32 amount) {
    return atomic_fetch_add_explicit((volatile GLOBAL atomic_uint *)counter, amount,
                                     memory_order_acq_rel, memory_scope_device);
}

// Likewise, for a caller that only looks.
FUNCTION u32 read_and_synchronize(GLOBAL u32 *counter) {
    return atomic_load_explicit((volatile GLOBAL atomic_uint *)counter, memory_order_acquire,
                                memory_scope_device);
}
#endif

// A barrier that also passes on what a work-item has seen of global memory.
#define group_barrier_global() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
