// Groups that all run at once divide the input's shares among them. The shares depend on the length
// alone, so the bits are the same for any number of groups.
FUNCTION void publish_shares(inputs_t inputs, index_t first, index_t step, index_t shares,
                             LOCAL accumulator_t *slots, GLOBAL accumulator_t *partials) {
    for (index_t share = first; share < shares; share += step) {
        accumulator_t total = fold_share(inputs, share, shares, slots);
        if (thread_id() == 0)
            partials[share] = total;
        group_barrier_global();
    }
}
