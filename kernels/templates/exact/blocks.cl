// For a CPU: a contiguous range, in blocks that stay in the nearest cache. One vectorized sweep
// adds a block in the window that suited the last one, and finds out whether that was right.
#define MOST_WINDOWS 4 // more sweeps than this take longer than scattering
#define BINS (NOT_FINITE / DIGIT_BITS + 1)

typedef struct {
    window_t window;
    extent_t extent;
    bits_t signs;
} sweep_t;

FUNCTION sweep_t sweep(GLOBAL const bits_t *block, index_t count, u32 base) {
    sweep_t found = {window_from(base), no_extent(), SIGN_BIT};
    for (index_t index = 0; index < count; index++) {
        found.window = add_to_window(found.window, block[index]);
        found.extent = extend(found.extent, block[index]);
        found.signs &= block[index];
    }
    return found;
}

// Leaves out the elements that belong to other windows.
FUNCTION window_t sift(GLOBAL const bits_t *block, index_t count, u32 base) {
    window_t window = window_from(base);
    for (index_t index = 0; index < count; index++) {
        bits_t bits = block[index];
        bits_t inside = position_of(bits) - base < WINDOW_WIDTH;
        window = add_to_window(window, bits & (0 - inside));
    }
    return window;
}

// Adds each element at its own digit, in two pieces. A block is too short to overflow a bin.
FUNCTION void scatter(tally_t tally, GLOBAL const bits_t *block, index_t count, extent_t extent) {
    i64 lower[BINS] = {0};
    i64 upper[BINS] = {0};
    for (index_t index = 0; index < count; index++) {
        i64 significand = significand_of(block[index]);
        u32 position = position_of(block[index]);
        lower[position / DIGIT_BITS] += (u64)significand << position % DIGIT_BITS & DIGIT_MASK;
        upper[position / DIGIT_BITS] += significand >> (DIGIT_BITS - position % DIGIT_BITS);
    }
    for (u32 bin = extent.lowest / DIGIT_BITS; bin <= extent.highest / DIGIT_BITS; bin++) {
        deposit(tally, lower[bin], bin * DIGIT_BITS);
        deposit(tally, upper[bin], (bin + 1) * DIGIT_BITS);
    }
}

FUNCTION void add_again(tally_t tally, GLOBAL const bits_t *block, index_t count, extent_t extent) {
    if (extent.highest == NOT_FINITE) {
        for (index_t index = 0; index < count; index++)
            if (position_of(block[index]) == NOT_FINITE) // the others no longer matter
                deposit_element(tally, block[index]);
    } else if (extent.highest - extent.lowest < MOST_WINDOWS * WINDOW_WIDTH) {
        for (u32 base = extent.lowest; base <= extent.highest; base += WINDOW_WIDTH)
            deposit_window(tally, sift(block, count, base));
    } else {
        scatter(tally, block, count, extent);
    }
}

FUNCTION void add_range(tally_t tally, GLOBAL const bits_t *elements, index_t begin, index_t end) {
    u32 base = 0;
    for (index_t at = begin; at < end; at += WINDOW_ELEMENTS) {
        index_t count = end - at < WINDOW_ELEMENTS ? end - at : WINDOW_ELEMENTS;
        sweep_t found = sweep(elements + at, count, base);
        deposit_signs(tally, found.signs);
        if (covers(base, found.extent)) {
            deposit_window(tally, found.window);
        } else {
            add_again(tally, elements + at, count, found.extent);
            base = base_below(found.extent.highest);
        }
    }
}
