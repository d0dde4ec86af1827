// UNSAFE. `barrier`, without the barrier between its steps: a thread may read a slot before its
// owner has finished the step before.
FUNCTION accumulator_t group_reduce(accumulator_t mine, LOCAL accumulator_t *slots) {
    u32 thread = thread_id();
    slots[thread] = mine;
    group_barrier();
    for (u32 active = GROUP_SIZE / 2; active > 0; active /= 2) {
        if (thread < active)
            slots[thread] = combine(slots[thread], slots[thread + active]);
        // The group_barrier() belongs here.
    }
    return slots[0];
}
