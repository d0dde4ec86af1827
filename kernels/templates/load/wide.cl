// A grid stride over packets of 16 bytes, the most that a GPU thread loads at once. Several loads
// are under way before the first is used, which hides the memory's latency.
#define PACKET_ITEMS (16 / sizeof(element_t))
#define IN_FLIGHT 4

typedef union {
    bytes16_t bytes;
    element_t items[PACKET_ITEMS];
} packet_t;

FUNCTION accumulator_t fold_packet(accumulator_t total, packet_t packet, index_t index) {
    UNROLL
    for (u32 item = 0; item < PACKET_ITEMS; item++)
        total = combine(total, lift(packet.items[item], index + item));
    return total;
}

FUNCTION accumulator_t load(inputs_t inputs, index_t thread, index_t threads) {
    // Packets start at an aligned address. What lies outside them is fetched singly.
    index_t head = smaller((0 - (u64)inputs.elements) % 16 / sizeof(element_t), inputs.count);
    index_t packed = inputs.first_pass ? (inputs.count - head) / PACKET_ITEMS * PACKET_ITEMS : 0;
    index_t stride = threads * PACKET_ITEMS;
    index_t at = head + thread * PACKET_ITEMS;
    accumulator_t total = identity();
    packet_t packets[IN_FLIGHT];

    for (; at + (IN_FLIGHT - 1) * stride < head + packed; at += IN_FLIGHT * stride) {
        UNROLL
        for (u32 ahead = 0; ahead < IN_FLIGHT; ahead++)
            packets[ahead].bytes = read_16_bytes(inputs.elements + at + ahead * stride);
        UNROLL
        for (u32 ahead = 0; ahead < IN_FLIGHT; ahead++)
            total = fold_packet(total, packets[ahead], at + ahead * stride);
    }
    for (; at < head + packed; at += stride) {
        packets[0].bytes = read_16_bytes(inputs.elements + at);
        total = fold_packet(total, packets[0], at);
    }
    for (index_t single = thread; single < inputs.count - packed; single += threads)
        total = combine(total, fetch(inputs, single < head ? single : single + packed));
    return total;
}
