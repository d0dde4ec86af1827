// `hybrid` with its loop unrolled. The group's size is a constant, so each step compiles to fixed
// addresses, with no counter to keep and no branch back.
FUNCTION accumulator_t group_reduce(accumulator_t mine, LOCAL accumulator_t *slots) {
    u32 thread = thread_id();
    slots[tree_slot(thread, GROUP_SIZE)] = mine;
    group_barrier();
    UNROLL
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
