// Relaxed atomics on scalars. `space` is GLOBAL or LOCAL.
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif

#define SCOPE_OF___global memory_scope_device
#define SCOPE_OF___local memory_scope_work_group
#define ADD_FLOAT(space, type, address, amount)                                                    \
    atomic_fetch_add_explicit((volatile space type *)(address), amount, memory_order_relaxed,      \
                              SCOPE_OF_##space)

#define atomically_add_u64(space, address, amount) atom_add(address, amount)
#define atomically_add_f32(space, address, amount) ADD_FLOAT(space, atomic_float, address, amount)
#define atomically_add_f64(space, address, amount) ADD_FLOAT(space, atomic_double, address, amount)
#define atomically_min_i32(space, address, value) atomic_min(address, value)
#define atomically_min_i64(space, address, value) atom_min(address, value)

#undef LOCAL_STORAGE // a struct of two words is swapped as one
#define LOCAL_STORAGE __local __attribute__((aligned(8)))

// These return what was there before.
#define compare_and_swap_u32(address, expected, desired) atomic_cmpxchg(address, expected, desired)
#define compare_and_swap_u64(address, expected, desired) atom_cmpxchg(address, expected, desired)
