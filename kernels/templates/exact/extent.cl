// Bounds on the positions of some elements, zeros aside. It compares keys, which take less work
// than positions: a key is a word that starts with the exponent, and is 0 only for a zero.
#define CUT_BITS (ELEMENT_BITS - 8 * (u32)sizeof(word_t))

typedef struct {
    word_t below_least; // one less than a key, so that a zero wraps around and does not count
    word_t greatest;
} extent_t;

FUNCTION extent_t no_extent(void) {
    extent_t extent = {~(word_t)0, 0};
    return extent;
}

// Through a pointer: by value, Clang packs both fields in one register and vectorizes nothing.
FUNCTION void extend(extent_t *extent, bits_t bits) {
    word_t key = 2 * (word_t)(bits >> CUT_BITS) + (CUT_BITS != 0 && (u32)bits != 0);
    extent->below_least = key - 1 < extent->below_least ? key - 1 : extent->below_least;
    extent->greatest = key > extent->greatest ? key : extent->greatest;
}

FUNCTION u32 position_of_key(word_t key) { return position_of((bits_t)(key / 2) << CUT_BITS); }

FUNCTION u32 lowest_of(extent_t extent) { return position_of_key(extent.below_least); }
FUNCTION u32 highest_of(extent_t extent) { return position_of_key(extent.greatest); }
