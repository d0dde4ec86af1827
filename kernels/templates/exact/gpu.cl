// Each group adds its slots to the grid's with atomics. Few of them are in use, so that is quick.
// The grid's are zero before a launch, two words each, and a count of tickets follows them.
FUNCTION void add_to_grid(GLOBAL u32 *grid, u32 slot, i64 amount) {
    ADD_TO_WORDS(grid + 2 * slot, grid + 2 * slot + 1, amount);
}

// Moves them to where the host reads them.
FUNCTION void hand_over(GLOBAL u32 *grid, GLOBAL i64 *column) {
    volatile GLOBAL u32 *words = grid;
    for (u32 slot = local_id(); slot < SLOTS; slot += GROUP_SIZE) {
        column[slot] = (u64)words[2 * slot + 1] << 32 | words[2 * slot];
        grid[2 * slot] = grid[2 * slot + 1] = 0;
    }
}

KERNEL void sum_elements(GLOBAL const bits_t *elements, index_t offset,
                         GLOBAL const bits_t *partners, index_t partner_offset, index_t count,
                         GLOBAL i64 *column, GLOBAL u32 *grid) {
    LOCAL_STORAGE u32 tally[SHARED_WORDS(SLOTS)];
    clear_slots(tally);
    group_barrier();

    add_strided(tally, elements + offset, partners + partner_offset,
                group_id() * GROUP_SIZE + local_id(), group_count() * GROUP_SIZE, count);
    group_barrier();

    // A slot's upper half is carried into the next, so that the grid's cannot overflow.
    for (u32 slot = local_id(); slot < SLOTS; slot += GROUP_SIZE) {
        i64 carried = slot > SLOT_FIRST_DIGIT ? slot_total(tally, slot - 1) >> DIGIT_BITS : 0;
        add_to_grid(grid, slot, (slot_total(tally, slot) & DIGIT_MASK) + carried);
    }
#ifdef DEVICE_FENCE // as in grid/last.cl
    LOCAL_STORAGE u32 ticket;
    group_barrier_global();
    if (local_id() == 0)
        ticket = add_and_synchronize(grid + 2 * SLOTS, 1);
    group_barrier_global();
    if (ticket == group_count() - 1) {
        hand_over(grid, column);
        if (local_id() == 0)
            grid[2 * SLOTS] = 0;
    }
#endif
}

#ifndef DEVICE_FENCE // so it takes a second launch
KERNEL void hand_over_slots(GLOBAL i64 *column, GLOBAL u32 *grid) { hand_over(grid, column); }
#endif
