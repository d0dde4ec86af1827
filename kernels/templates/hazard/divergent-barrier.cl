// UNSAFE. `barrier`, where only the threads that work reach the barrier. Either all threads of a
// group reach it or none may; anything else is undefined.
FUNCTION accumulator_t group_reduce(accumulator_t mine, LOCAL accumulator_t *slots) {
    u32 thread = thread_id();
    slots[thread] = mine;
    group_barrier();
    for (u32 active = GROUP_SIZE / 2; active > 0; active /= 2) {
        if (thread < active) {
            slots[thread] = combine(slots[thread], slots[thread + active]);
            group_barrier(); // belongs after the brace
        }
    }
    return thread == 0 ? slots[0] : identity();
}
