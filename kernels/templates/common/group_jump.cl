// Pointer jumping in local memory. Each value starts out pointing at its right neighbour. In a
// round, those still active add their target's value and take over its pointer; the targets drop
// out. It ends when each survivor holds the total of `span` values.
FUNCTION void group_jump(accumulator_t mine, LOCAL accumulator_t *values, u32 span) {
    LOCAL u32 *next = (LOCAL u32 *)(values + GROUP_SIZE);
    u32 thread = thread_id();
    values[thread] = mine;
    next[thread] = thread + 1;
    group_barrier();
    for (u32 held = 1; held < span; held *= 2) {
        if ((thread & (2 * held - 1)) == 0) {
            values[thread] = combine(values[thread], values[next[thread]]);
            next[thread] = next[next[thread]];
        }
        group_barrier();
    }
}
