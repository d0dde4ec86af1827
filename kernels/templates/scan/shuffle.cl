// Kogge-Stone within each warp, whose lanes read each other's registers and so need no barrier.
// Only the warps' totals pass through local memory, and each thread adds up those before its own.
FUNCTION accumulator_t shuffle_up(accumulator_t mine, u32 distance) {
    words_t moving;
    moving.whole = mine;
    UNROLL
    for (u32 word = 0; word < WORDS; word++)
        moving.words[word] = shuffle_word_up(moving.words[word], distance);
    return moving.whole;
}

FUNCTION scanned_t group_scan(accumulator_t mine, LOCAL accumulator_t *slots) {
    u32 lane = thread_id() % WARP_WIDTH, warp = thread_id() / WARP_WIDTH;
    UNROLL
    for (u32 distance = 1; distance < WARP_WIDTH; distance *= 2) {
        accumulator_t earlier = shuffle_up(mine, distance);
        if (lane >= distance)
            mine = combine(earlier, mine);
    }
    if (lane == WARP_WIDTH - 1)
        slots[warp] = mine;
    accumulator_t neighbour = shuffle_up(mine, 1);
    scanned_t scanned = {lane ? neighbour : identity(), identity()};
    group_barrier();
    for (u32 other = 0; other < GROUP_SIZE / WARP_WIDTH; other++) {
        if (other == warp)
            scanned.before = combine(scanned.total, scanned.before);
        scanned.total = combine(scanned.total, slots[other]);
    }
    group_barrier();
    return scanned;
}
