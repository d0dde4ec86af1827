// Leaves a result on the device. One thread combines what the groups left, in the host's order.
KERNEL void finish_total(GLOBAL accumulator_t *results, index_t count, u32 may_give_up, u64 depth,
                         GLOBAL outcome_t *outcomes, index_t offset) {
    for (index_t distance = 1; distance < count; distance *= 2)
        for (index_t left = 0; left + distance < count; left += 2 * distance)
            results[left] = combine(results[left], results[left + distance]);
    outcome_t outcome = finish(results[0], depth);
    if (may_give_up && *(GLOBAL u32 *)(results + count))
        outcome.status = OUTCOME_GAVE_UP;
    outcomes[offset] = outcome;
}
