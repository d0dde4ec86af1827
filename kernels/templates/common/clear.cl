// A total that groups combine into has to start as the identity, which takes a launch of its own.
KERNEL void clear_totals(GLOBAL accumulator_t *totals, index_t count) {
    for (index_t index = local_id(); index < count; index += WORK_ITEMS)
        totals[index] = identity();
}
