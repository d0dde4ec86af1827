// A group stage from a way to total one warp, for its first lane. Only the warps' totals pass
// through local memory, behind a single barrier, and the first warp totals those.
#define WARPS (GROUP_SIZE / WARP_WIDTH)
#define WARPS_PER_LANE ((WARPS + WARP_WIDTH - 1) / WARP_WIDTH)

FUNCTION accumulator_t warp_total(accumulator_t mine);

FUNCTION accumulator_t group_reduce(accumulator_t mine, LOCAL accumulator_t *slots) {
    u32 lane = thread_id() % WARP_WIDTH;
    mine = warp_total(mine);
    if (lane == 0)
        slots[thread_id() / WARP_WIDTH] = mine;
    group_barrier();
    if (!in_first_warp())
        return identity();
    mine = identity();
    for (u32 step = 0; step < WARPS_PER_LANE && lane * WARPS_PER_LANE < WARPS; step++)
        mine = combine(mine, slots[lane * WARPS_PER_LANE + step]);
    return warp_total(mine);
}
