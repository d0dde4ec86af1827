// Pointer jumping among the lanes of one warp, which wait for each other alone.
FUNCTION accumulator_t warp_jump(lane_values_t mine, LOCAL accumulator_t *slots) {
    WARP_SLOTS(values, slots);
    WARP_WORDS(next, slots + GROUP_SIZE);
    EACH_LANE (lane) {
        values[lane] = LANE_VALUE(mine, lane);
        next[lane] = lane + 1;
    }
    accumulator_t total = identity(); // in a register, as in common/warp_tree.cl
    UNROLL
    for (u32 held = 1; held < WARP_WIDTH; held *= 2) {
        warp_sync();
        EACH_LANE (lane) {
            if ((lane & (2 * held - 1)) == 0) {
                values[lane] = total = combine(values[lane], values[next[lane]]);
                next[lane] = next[next[lane]];
            }
        }
    }
    return total;
}
