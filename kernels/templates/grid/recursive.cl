// The groups' results are the input of another launch, and so on until one group is left.
KERNEL void reduce_partials(GLOBAL const accumulator_t *partials, index_t count,
                            GLOBAL accumulator_t *results) {
    LOCAL_STORAGE accumulator_t slots[SLOTS];
    accumulator_t total = fold_group(from_partials(partials, count), slots);
    if (thread_id() == 0)
        results[group_id()] = total;
}
