// A halving tree over one warp's slots. A step waits for the lanes of this warp alone.
FUNCTION accumulator_t warp_tree(WARP_SHARED accumulator_t *lanes) {
    // If the total came from its slot, a compiler could let all lanes read that as it is written.
    accumulator_t mine = identity();
    UNROLL
    for (u32 active = WARP_WIDTH / 2; active > 0; active /= 2) {
        warp_sync();
        EACH_LANE (lane) {
            if (lane < active)
                lanes[lane] = mine = combine(lanes[lane], lanes[lane + active]);
        }
    }
    return mine;
}
