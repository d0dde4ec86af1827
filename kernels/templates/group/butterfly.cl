// Lanes whose numbers differ in one bit swap their values. It takes as many steps as `shuffle`, and
// leaves the total in every lane.
FUNCTION accumulator_t warp_total(accumulator_t mine) {
    UNROLL
    for (u32 bit = 1; bit < WARP_WIDTH; bit *= 2) {
        words_t moving;
        moving.whole = mine;
        UNROLL
        for (u32 word = 0; word < WORDS; word++)
            moving.words[word] = shuffle_word_xor(moving.words[word], bit);
        if (!COMMUTATIVE && thread_id() & bit)
            mine = combine(moving.whole, mine);
        else
            mine = combine(mine, moving.whole);
    }
    return mine;
}
