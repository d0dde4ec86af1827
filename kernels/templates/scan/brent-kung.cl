// A tree of totals is built upwards, as in a reduction. On the way down, each finished slot
// finishes the one half a block further on. That is under 2n additions, but twice as many steps.
FUNCTION void add_across(u32 place, u32 distance, LOCAL accumulator_t *slots) {
    if (place < GROUP_SIZE)
        slots[place] = combine(slots[place - distance], slots[place]);
    group_barrier();
}

FUNCTION scanned_t group_scan(accumulator_t mine, LOCAL accumulator_t *slots) {
    u32 thread = thread_id();
    slots[thread] = mine;
    group_barrier();
    for (u32 distance = 1; distance < GROUP_SIZE; distance *= 2)
        add_across((2 * thread + 2) * distance - 1, distance, slots);
    for (u32 distance = GROUP_SIZE / 4; distance > 0; distance /= 2)
        add_across((2 * thread + 3) * distance - 1, distance, slots);
    return read_slots(slots);
}
