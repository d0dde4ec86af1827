// Bounds on the positions of some elements, zeros aside. It compares keys, which take less work
// than positions: 32 bits that start with the exponent, and are 0 only for a zero.
typedef struct {
    u32 below_least; // one less than a key, so that a zero wraps around and does not count
    u32 greatest;
} extent_t;

FUNCTION extent_t no_extent(void) {
    extent_t extent = {~0u, 0};
    return extent;
}

// Through a pointer: by value, Clang packs both fields in one register and vectorizes nothing.
FUNCTION void extend(extent_t *extent, bits_t bits) {
    u32 key = 2 * (u32)(bits >> (ELEMENT_BITS - 32)) + (ELEMENT_BITS == 64 && (u32)bits != 0);
    extent->below_least = key - 1 < extent->below_least ? key - 1 : extent->below_least;
    extent->greatest = key > extent->greatest ? key : extent->greatest;
}

FUNCTION u32 position_of_key(u32 key) {
    return position_of((bits_t)(key / 2) << (ELEMENT_BITS - 32));
}

FUNCTION u32 lowest_of(extent_t extent) { return position_of_key(extent.below_least); }
FUNCTION u32 highest_of(extent_t extent) { return position_of_key(extent.greatest); }
