// Declares `mine` for group_reduce, from a value that depends on `thread`.
#if WORK_ITEMS == GROUP_SIZE
#define EACH_THREAD_TAKES(mine, thread, value)                                                     \
    u32 thread = thread_id();                                                                      \
    accumulator_t mine = (value)
#else // this work-item stands for a whole warp
#define EACH_THREAD_TAKES(mine, thread, value)                                                     \
    lane_values_t mine;                                                                            \
    EACH_LANE (thread)                                                                             \
    mine.of[thread] = (value)
#endif

FUNCTION accumulator_t thread_total(inputs_t inputs, index_t thread, index_t threads) {
    RETURN_FOLDED(load, inputs, thread, threads);
}

// Joins the load stage to the group stage. Thread 0 gets the total of one share of the inputs. A
// group barrier must come between two uses of the same slots.
FUNCTION accumulator_t fold_share(inputs_t inputs, index_t share, index_t shares,
                                  LOCAL accumulator_t *slots) {
    EACH_THREAD_TAKES(mine, thread,
                      thread_total(inputs, share * GROUP_SIZE + thread, shares * GROUP_SIZE));
    return group_reduce(mine, slots);
}

FUNCTION accumulator_t fold_group(inputs_t inputs, LOCAL accumulator_t *slots) {
    return fold_share(inputs, group_id(), group_count(), slots);
}
