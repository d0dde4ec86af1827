// `atomic` for a device or an operator that has no atomic of its own. Few groups finish at the same
// moment, so few tries fail.
KERNEL void reduce_atomically(INPUT_PARAMETERS, GLOBAL accumulator_t *result) {
    LOCAL_STORAGE accumulator_t slots[SLOTS];
    accumulator_t total = fold_group(INPUTS, slots);
    if (thread_id() == 0)
        COMBINE_BY_SWAPPING(GLOBAL, result, total);
}
