// Reads every word once, with nothing to wait for: 16 bytes at a time, and several loads in flight.
// The three steps, in packets, choose the pattern. A group stops after `span` packets.
#define IN_FLIGHT 4

FUNCTION u32 add_words(bytes16_t words) { return words.x + words.y + words.z + words.w; }

KERNEL void read_words(GLOBAL const u32 *words, index_t count, index_t group_step,
                       index_t load_step, index_t round_step, index_t span, GLOBAL u32 *sums) {
    LOCAL_STORAGE u32 group_sum;
    if (local_id() == 0)
        group_sum = 0;
    group_barrier();
    index_t first = group_id() * group_step;
    index_t end = first + span < count / 4 ? first + span : count / 4;
    index_t packet = first + local_id();
    u32 sum = group_id() == 0 && local_id() < count % 4 ? words[count - 1 - local_id()] : 0;
    for (; packet + (IN_FLIGHT - 1) * load_step < end; packet += round_step) {
        UNROLL
        for (u32 ahead = 0; ahead < IN_FLIGHT; ahead++)
            sum += add_words(read_16_bytes(words + 4 * (packet + ahead * load_step)));
    }
    for (; packet < end; packet += load_step)
        sum += add_words(read_16_bytes(words + 4 * packet));
    atomic_add_u32(&group_sum, sum);
    group_barrier();
    if (local_id() == 0)
        sums[group_id()] = group_sum;
}
