// For a GPU: tiles of 16-byte packets, as in load/wide.cl. A thread keeps its window in
// registers, and touches the group's slots only when a round of packets does not fit in it.
#define PACKET_ITEMS (16 / sizeof(bits_t))
#define IN_FLIGHT 4
#define ROUND_ITEMS (IN_FLIGHT * PACKET_ITEMS)

typedef union {
    bytes16_t packets[IN_FLIGHT];
    bits_t items[ROUND_ITEMS];
} round_t;

// Past the end a round holds -0, which changes no sum. Only a thread's last round has to check.
FUNCTION round_t read_round(GLOBAL const bits_t *aligned, index_t at, index_t packets) {
    round_t loaded;
    if (at + (IN_FLIGHT - 1) * GROUP_SIZE < packets) {
        UNROLL
        for (u32 ahead = 0; ahead < IN_FLIGHT; ahead++)
            loaded.packets[ahead] =
                read_16_bytes(aligned + (at + ahead * GROUP_SIZE) * PACKET_ITEMS);
        return loaded;
    }
    UNROLL
    for (u32 item = 0; item < ROUND_ITEMS; item++)
        loaded.items[item] = SIGN_BIT;
    UNROLL
    for (u32 ahead = 0; ahead < IN_FLIGHT - 1; ahead++)
        if (at + ahead * GROUP_SIZE < packets)
            loaded.packets[ahead] =
                read_16_bytes(aligned + (at + ahead * GROUP_SIZE) * PACKET_ITEMS);
    return loaded;
}

// Reads the round again, as a loop cannot index registers.
FUNCTION void deposit_round(tally_t tally, GLOBAL const bits_t *aligned, index_t at,
                            index_t packets) {
    for (index_t index = at; index < packets && index < at + IN_FLIGHT * GROUP_SIZE;
         index += GROUP_SIZE)
        for (u32 item = 0; item < PACKET_ITEMS; item++)
            deposit_element(tally, aligned[index * PACKET_ITEMS + item]);
}

FUNCTION void add_packets(tally_t tally, GLOBAL const bits_t *aligned, index_t thread,
                          index_t threads, index_t packets) {
    window_t window = window_from(0);
    u32 taken = 0;
    bits_t signs = SIGN_BIT;
    index_t first = thread / GROUP_SIZE * IN_FLIGHT * GROUP_SIZE + thread % GROUP_SIZE;
    for (index_t at = first; at < packets; at += IN_FLIGHT * threads, taken += ROUND_ITEMS) {
        round_t loaded = read_round(aligned, at, packets);
        extent_t extent = no_extent();
        UNROLL
        for (u32 item = 0; item < ROUND_ITEMS; item++) {
            extend(&extent, loaded.items[item]);
            signs &= loaded.items[item];
        }
        if (!covers(window.base, extent) || taken == WINDOW_ELEMENTS) {
            deposit_window(tally, window);
            window = window_from(base_for(extent));
            taken = 0;
            if (!covers(window.base, extent)) {
                deposit_round(tally, aligned, at, packets);
                continue;
            }
        }
        UNROLL
        for (u32 item = 0; item < ROUND_ITEMS; item++)
            window = add_to_window(window, loaded.items[item]);
    }
    deposit_window(tally, window);
    deposit_signs(tally, signs);
}

// Packets start at an aligned address. What lies outside them is added singly.
FUNCTION void add_strided(tally_t tally, GLOBAL const bits_t *elements, GLOBAL const bits_t *unused,
                          index_t thread, index_t threads, index_t count) {
    index_t head = (0 - (u64)elements) % 16 / sizeof(bits_t);
    index_t packets = count > head ? (count - head) / PACKET_ITEMS : 0;
    add_packets(tally, elements + head, thread, threads, packets);
    for (index_t single = thread; single < count - packets * PACKET_ITEMS; single += threads) {
        bits_t bits = elements[single < head ? single : single + packets * PACKET_ITEMS];
        deposit_element(tally, bits);
        deposit_signs(tally, bits);
    }
}
