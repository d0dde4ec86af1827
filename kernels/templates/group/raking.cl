// One barrier, and then the first warp alone: each lane rakes in its part of the slots serially,
// and a tree joins the lanes. Lanes read neighbouring slots, which lie in different banks, unless
// the operands' order calls for a contiguous run each.
#define RUN (GROUP_SIZE / WARP_WIDTH)
#define RAKED_SLOT(lane, step) (COMMUTATIVE ? (step)*WARP_WIDTH + (lane) : (lane)*RUN + (step))

FUNCTION accumulator_t group_reduce(accumulator_t mine, LOCAL accumulator_t *slots) {
    slots[thread_id()] = mine;
    group_barrier();
    if (!in_first_warp())
        return identity();
    lane_values_t raked;
    EACH_LANE (lane) {
        accumulator_t total = slots[RAKED_SLOT(lane, 0)];
        for (u32 step = 1; step < RUN; step++)
            total = combine(total, slots[RAKED_SLOT(lane, step)]);
        LANE_VALUE(raked, lane) = total;
    }
    warp_sync(); // against no race if COMMUTATIVE, as each lane has then read only its own slot
    WARP_SLOTS(lanes, slots);
    EACH_LANE (lane)
        lanes[tree_slot(lane, WARP_WIDTH)] = LANE_VALUE(raked, lane);
    return warp_tree(lanes);
}
