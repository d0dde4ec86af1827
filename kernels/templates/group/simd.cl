// The group is a single warp, so it never waits for another. The price is more passes: a group
// shrinks its input by no more than the warp's width.
FUNCTION accumulator_t group_reduce(lane_values_t mine, LOCAL accumulator_t *slots) {
    WARP_SLOTS(lanes, slots);
    EACH_LANE (lane) {
        lanes[tree_slot(lane, WARP_WIDTH)] = LANE_VALUE(mine, lane);
    }
    return warp_tree(lanes);
}
