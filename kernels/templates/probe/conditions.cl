// What comes before a measured run on a GPU.

// Keeps the queue busy, so that the run's launches are all waiting when their turn comes.
KERNEL void delay(GLOBAL u32 *word, index_t rounds) {
    u32 state = local_id();
    for (u32 round = 0; round < (u32)rounds; round++)
        state = state * state + 12345;
    if (local_id() == 0)
        *word = state;
}

// Fills the caches with lines that need not be written back. The ballast is all zeros.
KERNEL void evict(GLOBAL u32 *ballast, index_t packets) {
    index_t packet = group_id() * GROUP_SIZE + local_id();
    if (packet < packets && read_16_bytes(ballast + 4 * packet).x)
        ballast[4 * packet] = 0;
}
