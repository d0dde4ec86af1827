// Relaxed atomics on scalars. `space` is GLOBAL or LOCAL.
#define atomically_add_u64(space, address, amount) atomicAdd(address, amount)
#define atomically_add_f32(space, address, amount) atomicAdd(address, amount)
#define atomically_add_f64(space, address, amount) atomicAdd(address, amount)
#define atomically_min_i32(space, address, value) atomicMin(address, value)
#define atomically_min_i64(space, address, value) atomicMin(address, value)

#undef LOCAL_STORAGE // a struct of two words is swapped as one
#define LOCAL_STORAGE __shared__ __attribute__((aligned(8)))

// These return what was there before.
#define compare_and_swap_u32(address, expected, desired) atomicCAS(address, expected, desired)
#define compare_and_swap_u64(address, expected, desired) atomicCAS(address, expected, desired)
