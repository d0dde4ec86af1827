// Totals that other groups have written.

FUNCTION accumulator_t fold_run(GLOBAL const accumulator_t *partials, index_t count, u32 thread) {
    index_t run = (count + GROUP_SIZE - 1) / GROUP_SIZE;
    accumulator_t total = identity();
    for (index_t index = thread * run; index < smaller((thread + 1) * run, count); index++)
        total = combine(total, read_published(partials + index));
    return total;
}

// One group combines them all, in their order, for its first thread.
FUNCTION accumulator_t fold_published(GLOBAL const accumulator_t *partials, index_t count,
                                      LOCAL accumulator_t *slots) {
    EACH_THREAD_TAKES(mine, thread, fold_run(partials, count, thread));
    return group_reduce(mine, slots);
}

FUNCTION void finish_in_one_group(GLOBAL const accumulator_t *partials, index_t count,
                                  LOCAL accumulator_t *slots, GLOBAL accumulator_t *result) {
    accumulator_t total = fold_published(partials, count, slots);
    if (thread_id() == 0)
        *result = total;
}

#ifndef DELIVER // finish/kernel.cl can leave a finished result instead
#define RESULT_PARAMETERS GLOBAL accumulator_t *result
#define DELIVER(total) (*result = (total))
#endif
