// Loops around one primitive each. What a thread is left with depends on every round, so a result
// that is right shows that the compiler kept them all.
#define LOOP_KERNEL(name)                                                                          \
    KERNEL void name(u32 rounds, u32 spacing, GLOBAL u32 *counters, GLOBAL u32 *results)

#ifdef ON_CPU // so that the same groups join the grid barrier in every run
#define POLL_LOOKS 100000000
#endif

LOOP_KERNEL(empty_loop) {
    u32 value = local_id();
    for (u32 round = 0; round < rounds; round++)
        value = (value ^ round) + 1;
    results[local_id()] = value;
}

// The values go around the group. Two sets of slots take turns, so a round needs only one barrier.
LOOP_KERNEL(barriers) {
    LOCAL_STORAGE u32 slots[2][GROUP_SIZE];
    u32 value = local_id();
    for (u32 round = 0; round < rounds; round++) {
        slots[round % 2][local_id()] = value;
        group_barrier();
        value = slots[round % 2][(local_id() + 1) % GROUP_SIZE] + 1;
    }
    results[local_id()] = value;
}

// With a `spacing` of 0 all threads share a counter. The compiler cannot know, and so cannot merge
// a warp's atomics into one.
LOOP_KERNEL(atomics) {
    index_t thread = group_id() * GROUP_SIZE + local_id();
    u32 tickets = 0;
    for (u32 round = 0; round < rounds; round++)
        tickets += atomic_add_u32(counters + thread * spacing, 1);
    results[thread] = tickets;
}

LOOP_KERNEL(count_launch) { results[local_id()] = ++counters[local_id()]; }
