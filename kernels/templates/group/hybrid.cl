// The halving tree waits for the whole group only while several warps take part. The first warp
// does the last steps alone: as few passes as the large group allows, with fewer waits.
FUNCTION accumulator_t group_reduce(accumulator_t mine, LOCAL accumulator_t *slots) {
    u32 thread = thread_id();
    slots[tree_slot(thread, GROUP_SIZE)] = mine;
    group_barrier();
    KEEP_LOOP
    for (u32 active = GROUP_SIZE / 2; active >= WARP_WIDTH; active /= 2) {
        if (thread < active)
            slots[thread] = combine(slots[thread], slots[thread + active]);
        group_barrier();
    }
    if (!in_first_warp())
        return identity();
    WARP_SLOTS_FILLED(lanes, slots);
    return warp_tree(lanes);
}
