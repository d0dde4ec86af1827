// NVIDIA's redux.sync reduces a warp in one instruction, but only integers of 32 bits. Wider ones
// go through it in parts.
#if __CUDA_ARCH__ >= 800
#define redux(op, value) __reduce_##op##_sync(0xffffffffu, value)
#else // compile with -arch=sm_80 or later
#define redux(op, value) (__trap(), value)
#endif

FUNCTION i32 warp_min(i32 mine) { return redux(min, mine); }

FUNCTION i64 warp_min(i64 mine) {
    i32 high = redux(min, (i32)(mine >> 32));
    u32 low = redux(min, mine >> 32 == high ? (u32)mine : 0xffffffffu);
    return (i64)((u64)high << 32 | low);
}

// The sum of 32 parts of 22 bits cannot overflow.
FUNCTION u64 warp_add(u64 mine) {
    u64 sum = 0;
    UNROLL
    for (u32 shift = 0; shift < 64; shift += 22)
        sum += (u64)redux(add, (u32)(mine >> shift & 0x3fffff)) << shift;
    return sum;
}

FUNCTION accumulator_t warp_total(accumulator_t mine) {
    scalars_t total = {mine};
    UNROLL
    for (u32 scalar = 0; scalar < SCALARS; scalar++)
        total.of[scalar] = SCALAR_OP(warp_)(total.of[scalar]);
    return total.whole;
}
