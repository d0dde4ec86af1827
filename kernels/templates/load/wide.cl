// A grid stride over packets of 16 bytes, the most that a GPU thread loads at once. Several loads
// are under way before the first is used, which hides the memory's latency.
#define PACKET_ITEMS (16 / sizeof(element_t))
#define IN_FLIGHT 4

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

FUNCTION accumulator_t fold_packet(inputs_t inputs, accumulator_t total, packet_t packet,
                                   index_t index) {
    UNROLL
    for (u32 item = 0; item < PACKET_ITEMS; item++)
        total = combine(
            total, LIFT(inputs, packet.own.items[item], packet.partners.items[item], index + item));
    return total;
}

FUNCTION accumulator_t load(inputs_t inputs, index_t thread, index_t threads) {
    // Packets start at an address that is aligned in both inputs. The rest is fetched singly.
    bool can_pack = inputs.first_pass && (u64)inputs.elements % sizeof(element_t) == 0 &&
                    ((u64)inputs.elements - (u64)inputs.partners) % 16 == 0;
    index_t head = smaller((0 - (u64)inputs.elements) % 16 / sizeof(element_t), inputs.count);
    index_t packed = can_pack ? (inputs.count - head) / PACKET_ITEMS * PACKET_ITEMS : 0;
    index_t stride = threads * PACKET_ITEMS;
    index_t at = head + thread * PACKET_ITEMS;
    accumulator_t total = identity();

    for (; at + (IN_FLIGHT - 1) * stride < head + packed; at += IN_FLIGHT * stride) {
        packet_t packets[IN_FLIGHT];
        UNROLL
        for (u32 ahead = 0; ahead < IN_FLIGHT; ahead++)
            packets[ahead] = read_packet(inputs, at + ahead * stride);
        UNROLL
        for (u32 ahead = 0; ahead < IN_FLIGHT; ahead++)
            total = fold_packet(inputs, total, packets[ahead], at + ahead * stride);
    }
    for (; at < head + packed; at += stride)
        total = fold_packet(inputs, total, read_packet(inputs, at), at);
    for (index_t single = thread; single < inputs.count - packed; single += threads)
        total = combine(total, fetch(inputs, single < head ? single : single + packed));
    return total;
}
