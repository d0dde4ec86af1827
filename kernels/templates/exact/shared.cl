// Slots that a group shares. Integers add in any order, so atomics keep the bits the same. There
// are several copies, side by side in different banks, so that a warp's lanes seldom collide.
#define COPIES (GROUP_SIZE < 16 ? GROUP_SIZE : 16)
#define SHARED_WORDS(slots) (2 * COPIES * (slots))

typedef LOCAL u32 *tally_t;

FUNCTION void clear_slots(tally_t tally) {
    for (u32 word = local_id(); word < SHARED_WORDS(SLOTS); word += GROUP_SIZE)
        tally[word] = 0;
}

// Not every device has 64-bit atomics. Whoever makes the low word wrap adds the carry.
#define ADD_TO_WORDS(low_word, high_word, amount)                                                  \
    u32 low = (u32)(amount);                                                                       \
    u32 high = (u32)((amount) >> 32);                                                              \
    if (low)                                                                                       \
        high += atomic_add_u32(low_word, low) > ~low;                                              \
    if (high)                                                                                      \
    atomic_add_u32(high_word, high)

FUNCTION void add_to_slot(tally_t tally, u32 slot, i64 amount) {
    LOCAL u32 *words = tally + SHARED_WORDS(slot) + local_id() % COPIES;
    ADD_TO_WORDS(words, words + COPIES, amount);
}

// Each slot starts at another copy, and so in another bank.
FUNCTION i64 slot_total(tally_t tally, u32 slot) {
    u64 total = 0;
    for (u32 step = 0; step < COPIES; step++) {
        LOCAL const u32 *words = tally + SHARED_WORDS(slot) + (slot + step) % COPIES;
        total += (u64)words[COPIES] << 32 | words[0];
    }
    return total;
}
