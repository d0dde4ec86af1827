// Always two launches: the second is one group, which combines the results of the first however
// many there are.
KERNEL void reduce_all_partials(GLOBAL const accumulator_t *partials, index_t count,
                                GLOBAL accumulator_t *result) {
    LOCAL_STORAGE accumulator_t slots[SLOTS];
    finish_in_one_group(partials, count, slots, result);
}
