// Neighbours combine first, each pair in the thread of its left member. The threads that work are
// scattered, so every warp stays busy while most of its lanes idle.
FUNCTION accumulator_t group_reduce(accumulator_t mine, LOCAL accumulator_t *slots) {
    u32 thread = thread_id();
    slots[thread] = mine;
    group_barrier();
    KEEP_LOOP
    for (u32 distance = 1; distance < GROUP_SIZE; distance *= 2) {
        if (thread % (2 * distance) == 0)
            slots[thread] = combine(slots[thread], slots[thread + distance]);
        group_barrier();
    }
    return slots[0];
}
