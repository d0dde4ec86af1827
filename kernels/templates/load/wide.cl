// A grid stride over tiles. A thread reads packets of 16 bytes, the most that it can load at once.
// Several are under way before the first is used, which hides the memory's latency. A group's
// packets lie side by side, so that the memory has few of its pages open at a time.
#define PACKET_ITEMS (16 / sizeof(element_t))
#define IN_FLIGHT 4
#define ROW_ITEMS (GROUP_SIZE * PACKET_ITEMS)

typedef struct {
    union {
        bytes16_t bytes;
        element_t items[PACKET_ITEMS];
    } own, partners;
} packet_t;

FUNCTION packet_t read_packet(inputs_t inputs, index_t index) {
    packet_t packet;
    packet.own.bytes = read_16_bytes(inputs.elements + index);
#ifdef TWO_INPUTS
    packet.partners.bytes = read_16_bytes(inputs.partners + index);
#endif
    return packet;
}

// Only the last tile may have fewer than IN_FLIGHT rows. It reads its first again in their place.
FUNCTION accumulator_t fold_rows(inputs_t inputs, accumulator_t total, index_t at, u32 rows) {
    packet_t packets[IN_FLIGHT];
    UNROLL
    for (u32 row = 0; row < IN_FLIGHT; row++)
        packets[row] = read_packet(inputs, at + (row < rows ? row : 0) * ROW_ITEMS);
    UNROLL
    for (u32 row = 0; row < IN_FLIGHT; row++) {
        UNROLL
        for (u32 item = 0; item < PACKET_ITEMS; item++)
            if (row < rows)
                total = combine(total, LIFT(inputs, packets[row].own.items[item],
                                            packets[row].partners.items[item],
                                            at + row * ROW_ITEMS + item));
    }
    return total;
}

FUNCTION accumulator_t load(inputs_t inputs, index_t thread, index_t threads) {
    // Packets start at an address that is aligned in both inputs. The rest is fetched singly.
    bool can_pack = inputs.first_pass && (u64)inputs.elements % sizeof(element_t) == 0 &&
                    ((u64)inputs.elements - (u64)inputs.partners) % 16 == 0;
    index_t head = smaller((0 - (u64)inputs.elements) % 16 / sizeof(element_t), inputs.count);
    index_t packed = can_pack ? (inputs.count - head) / PACKET_ITEMS * PACKET_ITEMS : 0;
    index_t end = head + packed;
    index_t at =
        head + thread / GROUP_SIZE * IN_FLIGHT * ROW_ITEMS + thread % GROUP_SIZE * PACKET_ITEMS;
    accumulator_t total = identity();

    for (; at + (IN_FLIGHT - 1) * ROW_ITEMS < end; at += threads * IN_FLIGHT * PACKET_ITEMS)
        total = fold_rows(inputs, total, at, IN_FLIGHT);
    if (at < end)
        total = fold_rows(inputs, total, at, (u32)(end - 1 - at) / ROW_ITEMS + 1);
    for (index_t single = thread; single < inputs.count - packed; single += threads)
        total = combine(total, fetch(inputs, single < head ? single : single + packed));
    return total;
}
