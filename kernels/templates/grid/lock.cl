// The groups take turns to combine into one total, under a ticket lock. That carries any
// accumulator, but each turn is a round trip through memory. A group takes its ticket only when it
// is running and done, so nobody waits for one that has not started.
KERNEL void reduce_in_turns(INPUT_PARAMETERS, GLOBAL accumulator_t *results,
                            GLOBAL accumulator_t *running, GLOBAL u32 *counters) {
    LOCAL_STORAGE accumulator_t slots[SLOTS];
    accumulator_t total = fold_group(INPUTS, slots);
    if (thread_id() != 0)
        return;
    u32 ticket = add_and_synchronize(counters + ARRIVED, 1);
    if (wait_for(counters, PASSED, ticket, PATIENCE(0))) {
        if (ticket > 0)
            total = combine(read_published(running), total);
        *(ticket == group_count() - 1 ? results : running) = total;
        add_and_synchronize(counters + PASSED, 1);
    }
    leave_grid(counters, (GLOBAL u32 *)(results + 1));
}
