// Each group writes its slots as one column. A second launch adds the columns, a group per slot, so
// that a single column goes back to the host.
KERNEL void sum_elements(GLOBAL const bits_t *elements, index_t offset,
                         GLOBAL const bits_t *partners, index_t partner_offset, index_t count,
                         GLOBAL i64 *columns) {
    LOCAL_STORAGE u32 tally[SHARED_WORDS(SLOTS)];
    clear_slots(tally, SLOTS);
    group_barrier();

    add_strided(tally, elements + offset, partners + partner_offset,
                group_id() * GROUP_SIZE + local_id(), group_count() * GROUP_SIZE, count);
    group_barrier();

    for (u32 slot = local_id(); slot < SLOTS; slot += GROUP_SIZE)
        columns[slot * group_count() + group_id()] = slot_total(tally, slot);
}

// A slot's upper half is carried into the next, so that the totals cannot overflow.
KERNEL void sum_columns(GLOBAL const i64 *columns, index_t count, GLOBAL i64 *totals) {
    LOCAL_STORAGE u32 tally[SHARED_WORDS(1)];
    clear_slots(tally, 1);
    group_barrier();

    index_t slot = group_id();
    i64 mine = 0;
    for (index_t column = local_id(); column < count; column += GROUP_SIZE) {
        mine += columns[slot * count + column] & DIGIT_MASK;
        if (slot > SLOT_FIRST_DIGIT)
            mine += columns[(slot - 1) * count + column] >> DIGIT_BITS;
    }
    add_to_slot(tally, 0, mine);
    group_barrier();

    if (local_id() == 0)
        totals[slot] = slot_total(tally, 0);
}
