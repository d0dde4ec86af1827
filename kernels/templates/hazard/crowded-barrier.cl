// UNSAFE. `spin` without its poll: it waits for all groups of the launch. Those that run keep the
// rest from starting, so only the bound on the wait keeps it from hanging.
#define SHORT_PATIENCE (PATIENCE(0) / 64)

KERNEL void reduce_in_phases(INPUT_PARAMETERS, GLOBAL accumulator_t *results,
                             GLOBAL accumulator_t *partials, GLOBAL u32 *counters) {
    LOCAL_STORAGE accumulator_t slots[SLOTS];
    LOCAL_STORAGE u32 finishes;
    accumulator_t total = fold_group(INPUTS, slots);
    if (thread_id() == 0) {
        partials[group_id()] = total;
        // The members should come from join_grid.
        finishes = grid_barrier(counters, group_count(), 0, SHORT_PATIENCE) && group_id() == 0;
    }
    group_barrier_global();
    if (finishes)
        finish_in_one_group(partials, group_count(), slots, results);
    group_barrier_global();
    if (thread_id() == 0)
        leave_grid(counters, (GLOBAL u32 *)(results + 1));
}
