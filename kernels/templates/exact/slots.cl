// A sum is held in slots of 64 bits, and two sums merge by adding slot to slot. The first four say
// what kinds of element there were. The rest are digits of one long fixed-point number: they stand
// 32 bits apart, so that carries can wait in their upper halves.
enum { SLOT_NAN, SLOT_PLUS_INFINITY, SLOT_MINUS_INFINITY, SLOT_POSITIVE, SLOT_FIRST_DIGIT };

#define DIGIT_BITS 32
#define DIGIT_MASK 0xffffffffu

// They span the positions, a window that starts at the highest, and a last digit for carries.
// Products of two inputs have twice the range.
#define SLOTS_FOR(element_bits, inputs)                                                            \
    (SLOT_FIRST_DIGIT + (inputs) * ((element_bits) == 32 ? 11 : 68))
#define SLOTS SLOTS_FOR(ELEMENT_BITS, INPUT_COUNT)

// An element adds less than 2^33 to a slot, so one set of slots takes this many with room to spare.
#define MOST_ELEMENTS_IN_SLOTS (1 << 28)
