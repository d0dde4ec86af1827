// One launch: each group publishes its total and takes a ticket, and the group with the last ticket
// combines them all. No group waits. The totals meet in a fixed order, whichever group that is, so
// the bits repeat.
KERNEL void reduce_at_once(INPUT_PARAMETERS, RESULT_PARAMETERS, GLOBAL accumulator_t *partials,
                           GLOBAL u32 *tickets) {
    LOCAL_STORAGE accumulator_t slots[SLOTS];
    LOCAL_STORAGE u32 ticket;
    accumulator_t total = fold_group(INPUTS, slots);
    if (group_count() > 1) {
        if (thread_id() == 0) {
            partials[group_id()] = total;
            ticket = add_and_synchronize(tickets, 1);
        }
        group_barrier_global();
        if (ticket != group_count() - 1)
            return;
        total = fold_published(partials, group_count(), slots);
    }
    if (thread_id() == 0) {
        DELIVER(total);
        *tickets = 0; // for the next launch
    }
}
