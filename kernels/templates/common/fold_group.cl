// Joins the load stage to the group stage. Thread 0 gets the total of its group's inputs.
FUNCTION accumulator_t fold_group(inputs_t inputs, LOCAL accumulator_t *slots) {
    index_t threads = group_count() * GROUP_SIZE;
    index_t first = group_id() * GROUP_SIZE;
#if WORK_ITEMS == GROUP_SIZE
    return group_reduce(load(inputs, first + thread_id(), threads), slots);
#else
    lane_values_t mine; // this work-item stands for a whole warp
    EACH_LANE (lane) {
        mine.of[lane] = load(inputs, first + lane, threads);
    }
    return group_reduce(mine, slots);
#endif
}
