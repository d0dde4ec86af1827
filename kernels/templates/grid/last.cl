// One launch: each group publishes its total and takes a ticket, and the group with the last ticket
// combines them all. No group waits. The totals meet in a fixed order, whichever group that is, so
// the bits repeat.
FUNCTION accumulator_t fold_published(GLOBAL const accumulator_t *partials, u32 thread) {
    index_t run = (group_count() + GROUP_SIZE - 1) / GROUP_SIZE;
    accumulator_t total = identity();
    for (index_t group = thread * run; group < smaller((thread + 1) * run, group_count());
         group++) {
        words_t partial; // read as volatile, past any cache that another group's write left stale
        UNROLL
        for (u32 word = 0; word < WORDS; word++)
            partial.words[word] = ((volatile GLOBAL const u32 *)(partials + group))[word];
        total = combine(total, partial.whole);
    }
    return total;
}

KERNEL void reduce_at_once(GLOBAL const element_t *elements, index_t offset, index_t count,
                           GLOBAL accumulator_t *result, GLOBAL accumulator_t *partials,
                           GLOBAL u32 *tickets) {
    LOCAL_STORAGE accumulator_t slots[SLOTS];
    LOCAL_STORAGE u32 ticket;
    accumulator_t total = fold_group(from_elements(elements + offset, count), slots);
    if (thread_id() == 0) {
        partials[group_id()] = total;
        ticket = add_and_synchronize(tickets, 1);
    }
    group_barrier_global();
    if (ticket == group_count() - 1) {
        EACH_THREAD_TAKES(mine, thread, fold_published(partials, thread));
        total = group_reduce(mine, slots);
        if (thread_id() == 0) {
            *result = total;
            *tickets = 0; // for the next launch
        }
    }
}
