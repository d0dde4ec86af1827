// UNSAFE. `simd` as it was long taught: `volatile` makes each access go to memory, and the lanes
// are trusted to take every step together. Nothing promises that they do.
FUNCTION accumulator_t group_reduce(accumulator_t mine, LOCAL accumulator_t *slots) {
    volatile LOCAL accumulator_t *lanes = slots;
    u32 lane = thread_id();
    lanes[lane] = mine;
    UNROLL
    for (u32 active = WARP_WIDTH / 2; active > 0; active /= 2) {
        // The warp_sync() belongs here.
        if (lane < active)
            lanes[lane] = combine(lanes[lane], lanes[lane + active]);
    }
    return lanes[0];
}
