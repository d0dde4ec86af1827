// A copy in packets of 16 bytes, with IN_FLIGHT loads under way in each thread.
#define IN_FLIGHT 4

KERNEL void copy_words(GLOBAL const u32 *words, GLOBAL u32 *copies, index_t count) {
    index_t packets = count / 4, first = group_id() * GROUP_SIZE * IN_FLIGHT + local_id();
    for (index_t at = first; at < packets; at += group_count() * GROUP_SIZE * IN_FLIGHT) {
        bytes16_t read[IN_FLIGHT];
        UNROLL
        for (u32 row = 0; row < IN_FLIGHT; row++)
            read[row] = read_16_bytes(
                words + 4 * (at + row * GROUP_SIZE < packets ? at + row * GROUP_SIZE : at));
        UNROLL
        for (u32 row = 0; row < IN_FLIGHT; row++)
            if (at + row * GROUP_SIZE < packets)
                ((GLOBAL bytes16_t *)copies)[at + row * GROUP_SIZE] = read[row];
    }
    if (first < count % 4)
        copies[count - 1 - first] = words[count - 1 - first];
}
