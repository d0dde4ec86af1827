// A sum by pointer jumping, with barriers until the survivors fit into one warp. They move to the
// first warp's lanes, and finish there.
#define SPAN (GROUP_SIZE / WARP_WIDTH)

FUNCTION accumulator_t group_reduce(accumulator_t mine, LOCAL accumulator_t *slots) {
    group_jump(mine, slots, SPAN);
    if (!in_first_warp())
        return identity();
    lane_values_t survivors;
    EACH_LANE (lane)
        LANE_VALUE(survivors, lane) = slots[lane * SPAN];
    warp_sync();
    return warp_jump(survivors, slots);
}
