// Every thread combines into one slot with the device's own atomic. There is no tree and only two
// barriers, but the atomics queue up, in an order that may change from run to run.
FUNCTION accumulator_t group_reduce(accumulator_t mine, LOCAL accumulator_t *slots) {
    if (thread_id() == 0)
        slots[0] = identity();
    group_barrier();
    scalars_t parts = {mine};
    UNROLL
    for (u32 scalar = 0; scalar < SCALARS; scalar++)
        atomic_combine(LOCAL, (LOCAL SCALAR *)slots + scalar, parts.of[scalar]);
    group_barrier();
    return slots[0];
}
