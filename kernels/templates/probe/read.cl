// Reads every word once, with nothing to wait for: 16 bytes at a time, and several loads in flight.
#define IN_FLIGHT 4

FUNCTION u32 add_words(bytes16_t words) { return words.x + words.y + words.z + words.w; }

KERNEL void read_words(GLOBAL const u32 *words, index_t count, GLOBAL u32 *sums) {
    index_t thread = group_id() * GROUP_SIZE + local_id();
    index_t threads = group_count() * GROUP_SIZE;
    index_t packet = thread;
    u32 sum = 0;
    for (; packet + (IN_FLIGHT - 1) * threads < count / 4; packet += IN_FLIGHT * threads) {
        UNROLL
        for (u32 ahead = 0; ahead < IN_FLIGHT; ahead++)
            sum += add_words(read_16_bytes(words + 4 * (packet + ahead * threads)));
    }
    for (; packet < count / 4; packet += threads)
        sum += add_words(read_16_bytes(words + 4 * packet));
    if (thread < count % 4)
        sum += words[count - 1 - thread];
    sums[thread] = sum;
}
