// Both passes in one launch, with a spinning barrier across the grid between them.
KERNEL void reduce_in_phases(INPUT_PARAMETERS, GLOBAL accumulator_t *results,
                             GLOBAL accumulator_t *partials, GLOBAL u32 *counters, index_t shares) {
    LOCAL_STORAGE accumulator_t slots[SLOTS];
    LOCAL_STORAGE membership_t own;
    LOCAL_STORAGE u32 finishes;
    if (thread_id() == 0)
        own = join_grid(counters, PATIENCE(0));
    group_barrier_global();
    publish_shares(INPUTS, own.members ? own.place : shares, own.members, shares, slots, partials);
    if (thread_id() == 0)
        finishes = own.members && grid_barrier(counters, own.members, 0, PATIENCE(count)) &&
                   own.place == 0;
    group_barrier_global();
    if (finishes)
        finish_in_one_group(partials, shares, slots, results);
    group_barrier_global(); // against no race: PoCL 3.1 miscompiles the next branch without it
    if (thread_id() == 0)
        leave_grid(counters, (GLOBAL u32 *)(results + 1));
}
