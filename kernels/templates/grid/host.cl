// The end of a launch is the one wait across groups that every device offers. Each group leaves
// its total in its own slot of `results`, and the host can combine those.
KERNEL void reduce_elements(INPUT_PARAMETERS, GLOBAL accumulator_t *results) {
    LOCAL_STORAGE accumulator_t slots[SLOTS];
    accumulator_t total = fold_group(INPUTS, slots);
    if (thread_id() == 0)
        results[group_id()] = total;
}
