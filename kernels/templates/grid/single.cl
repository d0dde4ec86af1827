// One group does all, so there is nothing to synchronize across groups, and all but one of the
// device's compute units idle.
KERNEL void reduce_alone(INPUT_PARAMETERS, GLOBAL accumulator_t *result) {
    LOCAL_STORAGE accumulator_t slots[SLOTS];
    accumulator_t total = fold_share(INPUTS, 0, 1, slots);
    if (thread_id() == 0)
        *result = total;
}
