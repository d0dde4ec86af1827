// Slots that one thread has to itself.
typedef i64 *tally_t;

FUNCTION void add_to_slot(tally_t tally, u32 slot, i64 amount) { tally[slot] += amount; }
