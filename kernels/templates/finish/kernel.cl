// Leaves a finished result on the device. One thread combines what the groups left, in the host's
// order.
KERNEL void finish_total(GLOBAL accumulator_t *results, index_t count, u32 may_give_up, u64 depth,
                         GLOBAL outcome_t *outcomes, index_t offset) {
    if (local_id() != 0)
        return;
    for (index_t distance = 1; distance < count; distance *= 2)
        for (index_t left = 0; left + distance < count; left += 2 * distance)
            results[left] = combine(results[left], results[left + distance]);
    outcome_t outcome = finish(results[0], depth);
#ifndef HAS_NO_STATUS
    if (may_give_up && *(GLOBAL u32 *)(results + count))
        outcome.status = OUTCOME_GAVE_UP;
#endif
    outcomes[offset] = outcome;
}

// The same from within grid/last.cl, which saves a launch. With no offset, the host wants the
// total.
#define RESULT_PARAMETERS                                                                          \
    GLOBAL accumulator_t *result, u64 depth, GLOBAL outcome_t *outcomes, index_t outcome_offset
#define DELIVER(total)                                                                             \
    if (outcome_offset == ~(index_t)0)                                                             \
        *result = (total);                                                                         \
    else                                                                                           \
        outcomes[outcome_offset] = finish(total, depth)
