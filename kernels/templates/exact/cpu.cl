// A CPU device runs a group's threads one after another, so they gain nothing by sharing. Each
// takes a contiguous chunk and writes its own column of slots, for the host to add.
KERNEL void sum_elements(GLOBAL const bits_t *elements, index_t offset,
                         GLOBAL const bits_t *partners, index_t partner_offset, index_t count,
                         GLOBAL i64 *columns) {
    index_t threads = group_count() * GROUP_SIZE;
    index_t thread = group_id() * GROUP_SIZE + local_id();
    index_t blocks = (count + WINDOW_ELEMENTS - 1) / WINDOW_ELEMENTS;
    index_t begin = blocks * thread / threads * WINDOW_ELEMENTS;
    index_t end = blocks * (thread + 1) / threads * WINDOW_ELEMENTS;

    i64 slots[SLOTS] = {0};
    add_range(slots, elements + offset, partners + partner_offset, begin,
              end < count ? end : count);
    for (u32 slot = 0; slot < SLOTS; slot++)
        columns[slot * threads + thread] = slots[slot];
}
