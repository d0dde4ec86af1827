// CUDA's built-in names, for compiling a kernel's source as C++ for the CPU.
#pragma once

#include "kernel_abi.h"

#define __global__
#define __device__
#define __forceinline__ inline
#define __launch_bounds__(threads)
// One block runs at a time. The section lets the driver poison all shared memory between blocks.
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

struct uint4 {
    unsigned x, y, z, w;
};

inline void __syncthreads() { machine->block_barrier(); }
inline void __syncwarp(unsigned mask) { machine->warp_barrier(mask); }
inline void __threadfence() { machine->give_way(); }

inline unsigned __shfl_down_sync(unsigned mask, unsigned word, unsigned distance) {
    return machine->shuffle_down(mask, word, distance);
}

inline unsigned atomicAdd(unsigned *address, unsigned amount) {
    machine->give_way();
    unsigned before = *address;
    *address = before + amount;
    return before;
}

inline unsigned atomicOr(unsigned *address, unsigned bits) {
    machine->give_way();
    unsigned before = *address;
    *address = before | bits;
    return before;
}

inline uint4 __ldg(const uint4 *address) {
    if (reinterpret_cast<unsigned long>(address) % sizeof(uint4))
        machine->misaligned();
    return *address;
}

inline float __int_as_float(int bits) { return __builtin_bit_cast(float, bits); }
inline bool isnan(double value) { return __builtin_isnan(value); }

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
