// Each group combines its total into the result with the device's own atomic. That needs no fence
// and no scratch memory, but the order, and so a float's last bits, may change from run to run.
KERNEL void reduce_atomically(INPUT_PARAMETERS, GLOBAL accumulator_t *results) {
    LOCAL_STORAGE accumulator_t slots[SLOTS];
    scalars_t total = {fold_group(INPUTS, slots)};
    if (thread_id() != 0)
        return;
#if ROUNDS && ACCUMULATOR_BYTES == 4
    // NVIDIA's atomic flushes subnormal f32 to zero. Totals from 2^-103 up can never add up to one,
    // and the rare smaller ones meet in a second slot.
    if (total.whole != 0 && total.whole > -0x1p-103f && total.whole < 0x1p-103f) {
        COMBINE_BY_SWAPPING(GLOBAL, results + 1, total.whole);
        return;
    }
#endif
    UNROLL
    for (u32 scalar = 0; scalar < SCALARS; scalar++)
        atomic_combine(GLOBAL, (GLOBAL SCALAR *)results + scalar, total.of[scalar]);
}
