// Scanned blocks of 1, 2, 4... slots join in pairs: the whole upper block adds the last value of
// the lower one. That takes as few steps as Kogge-Stone, with half of the threads. No slot is both
// read by others and written in a step, so one barrier is enough.
FUNCTION scanned_t group_scan(accumulator_t mine, LOCAL accumulator_t *slots) {
    u32 thread = thread_id();
    slots[thread] = mine;
    group_barrier();
    for (u32 block = 1; block < GROUP_SIZE; block *= 2) {
        if (thread & block)
            slots[thread] = mine = combine(slots[(thread & ~(block - 1)) - 1], mine);
        group_barrier();
    }
    return read_slots(slots);
}
