// A halving tree in local memory. After every step the whole group waits at a barrier, though
// fewer and fewer of its threads have anything to do.
FUNCTION accumulator_t group_reduce(accumulator_t mine, LOCAL accumulator_t *slots) {
    u32 thread = thread_id();
    slots[tree_slot(thread, GROUP_SIZE)] = mine;
    group_barrier();
    KEEP_LOOP
    for (u32 active = GROUP_SIZE / 2; active > 0; active /= 2) {
        if (thread < active)
            slots[thread] = combine(slots[thread], slots[thread + active]);
        group_barrier();
    }
    return slots[0];
}
