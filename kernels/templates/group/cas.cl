// `atomic` for a device or an operator that has no atomic of its own: every thread loops on a
// compare-and-swap. Where threads really run at once, most tries fail.
FUNCTION accumulator_t group_reduce(accumulator_t mine, LOCAL accumulator_t *slots) {
    if (thread_id() == 0)
        slots[0] = identity();
    group_barrier();
    COMBINE_BY_SWAPPING(LOCAL, slots, mine);
    group_barrier();
    return slots[0];
}
