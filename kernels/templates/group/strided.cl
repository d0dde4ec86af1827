// The same pairs as in `divergent`, but the first threads do the work, so whole warps drop out.
// Their slots lie a power of two apart, and so in the same few banks of local memory.
FUNCTION accumulator_t group_reduce(accumulator_t mine, LOCAL accumulator_t *slots) {
    u32 thread = thread_id();
    slots[thread] = mine;
    group_barrier();
    KEEP_LOOP
    for (u32 distance = 1; distance < GROUP_SIZE; distance *= 2) {
        u32 left = 2 * distance * thread;
        if (left < GROUP_SIZE)
            slots[left] = combine(slots[left], slots[left + distance]);
        group_barrier();
    }
    return slots[0];
}
