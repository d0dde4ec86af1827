// One barrier, and then a single thread combines all the slots: the least synchronization, and no
// parallelism. A CPU runs a group's threads one after another in any case.
FUNCTION accumulator_t group_reduce(accumulator_t mine, LOCAL accumulator_t *slots) {
    slots[thread_id()] = mine;
    group_barrier();
    if (thread_id() == 0)
        for (u32 other = 1; other < GROUP_SIZE; other++)
            mine = combine(mine, slots[other]);
    return mine;
}
