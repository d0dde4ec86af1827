// UNSAFE. `barrier` in a group that is no power of two. Whenever `active` comes from an odd number,
// the last slot has no partner and is lost: 100, 50, 25, 12...
FUNCTION accumulator_t group_reduce(accumulator_t mine, LOCAL accumulator_t *slots) {
    u32 thread = thread_id();
    slots[thread] = mine;
    group_barrier();
    for (u32 active = GROUP_SIZE / 2; active > 0; active /= 2) {
        if (thread < active)
            slots[thread] = combine(slots[thread], slots[thread + active]);
        group_barrier();
    }
    return slots[0];
}
