// Lanes read each other's registers, so a warp needs no memory. Near lanes meet first, which keeps
// the operands' order.
FUNCTION accumulator_t warp_total(accumulator_t mine) {
    UNROLL
    for (u32 distance = 1; distance < WARP_WIDTH; distance *= 2) {
        words_t moving;
        moving.whole = mine;
        UNROLL
        for (u32 word = 0; word < WORDS; word++)
            moving.words[word] = shuffle_word_down(moving.words[word], distance);
        mine = combine(mine, moving.whole);
    }
    return mine;
}
