// As `barriers`, around each warp.
LOOP_KERNEL(warp_syncs) {
    LOCAL_STORAGE u32 slots[2][GROUP_SIZE];
    u32 lane = thread_id() % WARP_WIDTH;
    u32 value = lane;
    for (u32 round = 0; round < rounds; round++) {
        slots[round % 2][thread_id()] = value;
        warp_sync();
        value = slots[round % 2][thread_id() - lane + (lane + 1) % WARP_WIDTH] + 1;
    }
    results[thread_id()] = value;
}
