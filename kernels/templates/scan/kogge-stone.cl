// Each thread adds the value from 1, 2, 4... places before it. No scan takes fewer steps, but
// nearly every thread works in each: n log n additions in all. A slot is read and written in the
// same step, so a step needs two barriers.
FUNCTION scanned_t group_scan(accumulator_t mine, LOCAL accumulator_t *slots) {
    u32 thread = thread_id();
    slots[thread] = mine;
    group_barrier();
    for (u32 distance = 1; distance < GROUP_SIZE; distance *= 2) {
        if (thread >= distance)
            mine = combine(slots[thread - distance], mine);
        group_barrier();
        slots[thread] = mine;
        group_barrier();
    }
    return read_slots(slots);
}
