// Slots that one thread has to itself.
#define SLOTS SLOTS_FOR(ELEMENT_BITS)

typedef i64 *tally_t;

FUNCTION void add_to_slot(tally_t tally, u32 slot, i64 amount) { tally[slot] += amount; }
