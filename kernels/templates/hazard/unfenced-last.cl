// UNSAFE. `last`, with a plain atomic for the ticket. That counts correctly, but does not make a
// group's total visible before its ticket is.
KERNEL void reduce_at_once(INPUT_PARAMETERS, GLOBAL accumulator_t *result,
                           GLOBAL accumulator_t *partials, GLOBAL u32 *tickets) {
    LOCAL_STORAGE accumulator_t slots[SLOTS];
    LOCAL_STORAGE u32 ticket;
    accumulator_t total = fold_group(INPUTS, slots);
    if (thread_id() == 0) {
        partials[group_id()] = total;
        ticket = atomic_add_u32(tickets, 1); // should be add_and_synchronize
    }
    group_barrier_global();
    if (ticket == group_count() - 1) {
        finish_in_one_group(partials, group_count(), slots, result);
        if (thread_id() == 0)
            atomic_add_u32(tickets, 0 - group_count());
    }
}
