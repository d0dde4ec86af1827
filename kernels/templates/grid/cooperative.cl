// `spin`, with CUDA's own barrier across the grid. A cooperative launch promises that all groups
// run at once, or else it fails, so there is nothing to discover and no wait to bound.
#include <cooperative_groups.h>

KERNEL void reduce_in_phases(INPUT_PARAMETERS, GLOBAL accumulator_t *result,
                             GLOBAL accumulator_t *partials, index_t shares) {
    LOCAL_STORAGE accumulator_t slots[SLOTS];
    publish_shares(INPUTS, group_id(), group_count(), shares, slots, partials);
    cooperative_groups::this_grid().sync();
    if (group_id() == 0)
        finish_in_one_group(partials, shares, slots, result);
}
