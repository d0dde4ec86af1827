// CUDA's built-in names, for compiling a kernel's source as C++ for the CPU.
#pragma once

#include "kernel_abi.h"

#define __global__
#define __device__
#define __forceinline__ inline
#define __launch_bounds__(threads)
// The section lets the driver poison all shared memory, and swap it when another block's turn
// comes.
#define __shared__ static __attribute__((section("shared_memory")))

extern "C" {
simulated_machine *machine;
extern char __start_shared_memory[] __attribute__((weak, visibility("hidden")));
extern char __stop_shared_memory[] __attribute__((weak, visibility("hidden")));
char *shared_memory_bounds[2] = {__start_shared_memory, __stop_shared_memory};
}

#define threadIdx (machine->thread)
#define blockIdx (machine->block)
#define blockDim (machine->block_size)
#define gridDim (machine->grid_size)

using size_t = decltype(sizeof 0);
constexpr int warpSize = 32;

struct uint4 {
    unsigned x, y, z, w;
};

inline void __syncthreads() { machine->block_barrier(); }
inline void __syncwarp(unsigned mask = ~0U) { machine->warp_barrier(mask); }
inline void __threadfence() { machine->give_way(); }

inline void __trap() { machine->warp_barrier(0); }
inline void __cluster_barrier_arrive() {}
inline void __cluster_barrier_wait() { machine->cluster_barrier(); }

inline void *__cluster_map_shared_rank(const void *shared, unsigned member) {
    return machine->in_cluster_member(shared, member);
}

inline unsigned __shfl_down_sync(unsigned mask, unsigned word, unsigned distance) {
    unsigned lane = threadIdx.x % 32;
    return machine->read_lane(mask, word, lane + distance < 32 ? lane + distance : lane);
}

inline float __shfl_down_sync(unsigned mask, float value, unsigned distance) {
    return __builtin_bit_cast(
        float, __shfl_down_sync(mask, __builtin_bit_cast(unsigned, value), distance));
}

inline int __shfl_down_sync(unsigned mask, int value, unsigned distance) {
    return __shfl_down_sync(mask, static_cast<unsigned>(value), distance);
}

inline unsigned __shfl_xor_sync(unsigned mask, unsigned word, unsigned bits) {
    return machine->read_lane(mask, word, threadIdx.x % 32 ^ bits);
}

inline unsigned __reduce_add_sync(unsigned mask, unsigned word) {
    for (unsigned bit = 1; bit < 32; bit *= 2)
        word += __shfl_xor_sync(mask, word, bit);
    return word;
}

template <typename Word> Word __reduce_min_sync(unsigned mask, Word word) {
    for (unsigned bit = 1; bit < 32; bit *= 2) {
        Word other = __shfl_xor_sync(mask, word, bit);
        word = other < word ? other : word;
    }
    return word;
}

template <typename Type, typename Change> Type atomically(Type *address, Change change) {
    machine->give_way();
    if (reinterpret_cast<unsigned long>(address) % sizeof(Type))
        machine->misaligned();
    Type before = *address;
    *address = change(before);
    return before;
}

template <typename Type> Type atomicAdd(Type *address, Type amount) {
    return atomically(address, [=](Type before) { return before + amount; });
}

// In global memory, it flushes subnormal operands and results to zero.
inline float atomicAdd(float *address, float amount) {
    char *place = reinterpret_cast<char *>(address);
    bool is_shared = place >= shared_memory_bounds[0] && place < shared_memory_bounds[1];
    auto flush = [=](float value) {
        return is_shared || !(__builtin_fabsf(value) < __FLT_MIN__) ? value : value * 0;
    };
    return atomically(address, [=](float before) { return flush(flush(before) + flush(amount)); });
}

inline unsigned atomicOr(unsigned *address, unsigned bits) {
    return atomically(address, [=](unsigned before) { return before | bits; });
}

template <typename Type> Type atomicMin(Type *address, Type value) {
    return atomically(address, [=](Type before) { return value < before ? value : before; });
}

template <typename Type> Type atomicCAS(Type *address, Type expected, Type desired) {
    return atomically(address, [=](Type before) { return before == expected ? desired : before; });
}

inline long long __mul64hi(long long left, long long right) {
    return static_cast<__int128>(left) * right >> 64;
}

inline uint4 __ldg(const uint4 *address) {
    if (reinterpret_cast<unsigned long>(address) % sizeof(uint4))
        machine->misaligned();
    return *address;
}

inline float __int_as_float(int bits) { return __builtin_bit_cast(float, bits); }
inline bool isnan(double value) { return __builtin_isnan(value); }
inline float fabs(float value) { return __builtin_fabsf(value); }
inline double fabs(double value) { return __builtin_fabs(value); }
inline double fma(double left, double right, double addend) {
    return __builtin_fma(left, right, addend);
}
inline float sqrt(float value) { return __builtin_sqrtf(value); }

template <auto kernel> struct kernel_traits;

template <typename... Arguments, void (*kernel)(Arguments...)> struct kernel_traits<kernel> {
    template <typename... Taken> static void unpack(void **rest, Taken... taken) {
        if constexpr (sizeof...(Taken) == sizeof...(Arguments))
            kernel(taken...);
        else
            unpack(rest + 1, taken..., argument{*rest});
    }

    // Becomes whatever type the kernel takes in its place.
    struct argument {
        void *address;
        template <typename Type> operator Type() const { return *static_cast<Type *>(address); }
    };

    static constexpr simulated_kernel describe(unsigned max_threads) {
        return {unpack<>, max_threads, sizeof...(Arguments), {sizeof(Arguments)...}};
    }
};
