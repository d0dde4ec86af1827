// A write that each round has to make visible to the whole device.
LOOP_KERNEL(fences) {
    volatile GLOBAL u32 *own = counters + local_id() * spacing;
    for (u32 round = 0; round < rounds; round++) {
        *own = *own + 1;
        device_fence(); // against no race: it is what is timed
    }
    results[local_id()] = *own;
}

// A round counts only if all members had arrived when this one passed. A group that was too late
// to join has nothing to count.
LOOP_KERNEL(grid_barriers) {
    LOCAL_STORAGE membership_t own;
    LOCAL_STORAGE u32 counted;
    if (local_id() == 0) {
        own = join_grid(counters, PATIENCE(0));
        counted = own.place < POLL_CLOSED ? 0 : rounds;
    }
    group_barrier_global();
    for (u32 round = 0; round < rounds && own.members; round++) {
        if (local_id() == 0)
            counted += grid_barrier(counters, own.members, round, PATIENCE(0)) &&
                       read_and_synchronize(counters + PASSED) >= own.members * (round + 1);
        group_barrier_global();
    }
    results[group_id() * GROUP_SIZE + local_id()] = counted;
}
