// A sum by pointer jumping in a group of one warp, which needs no barrier.
FUNCTION accumulator_t group_reduce(lane_values_t mine, LOCAL accumulator_t *slots) {
    return warp_jump(mine, slots);
}
