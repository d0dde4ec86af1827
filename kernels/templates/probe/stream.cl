// Two reads and a write with nothing to wait for, 16 bytes at a time.
KERNEL void xor_words(GLOBAL const u32 *x, GLOBAL const u32 *y, GLOBAL u32 *results,
                      index_t count) {
    index_t thread = group_id() * GROUP_SIZE + local_id();
    for (index_t packet = thread; packet < count / 4; packet += group_count() * GROUP_SIZE) {
        bytes16_t words = read_16_bytes(x + 4 * packet);
        bytes16_t others = read_16_bytes(y + 4 * packet);
        words.x ^= others.x, words.y ^= others.y, words.z ^= others.z, words.w ^= others.w;
        ((GLOBAL bytes16_t *)results)[packet] = words;
    }
    if (thread < count % 4)
        results[count - 1 - thread] = x[count - 1 - thread] ^ y[count - 1 - thread];
}
