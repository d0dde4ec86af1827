// UNSAFE. `hybrid`, with its last warp trusted to run in lock-step.
FUNCTION accumulator_t group_reduce(accumulator_t mine, LOCAL accumulator_t *slots) {
    u32 thread = thread_id();
    slots[thread] = mine;
    group_barrier();
    for (u32 active = GROUP_SIZE / 2; active >= WARP_WIDTH; active /= 2) {
        if (thread < active)
            slots[thread] = combine(slots[thread], slots[thread + active]);
        group_barrier();
    }
    volatile LOCAL accumulator_t *lanes = slots;
    UNROLL
    for (u32 active = WARP_WIDTH / 2; active > 0; active /= 2) {
        // The warp_sync() belongs here.
        if (thread < active)
            lanes[thread] = combine(lanes[thread], lanes[thread + active]);
    }
    return thread == 0 ? lanes[0] : identity();
}
