// For a CPU: a contiguous range, in blocks that stay in the nearest cache. A block is added in the
// window that suited the last one, and if that turns out not to cover it, it is scattered instead.
#define BINS (NOT_FINITE / DIGIT_BITS + 1)
#define TURNS (ELEMENT_BITS == 32 ? 8 : 2) // copies of a bin, so that additions need not queue
#define STRIP 128
#define FIRST_SAMPLE 16 // elements that choose the first window

// Answers in the sign bit, as vectors subtract more cheaply than they compare.
FUNCTION bits_t misses(u32 base, bits_t bits) {
    bits_t shift = position_of(bits) - base;
    bits_t unless_zero = 0 - (bits & ~SIGN_BIT);
    return (shift | (WINDOW_WIDTH - 1 - shift)) & unless_zero;
}

// Deposits nothing unless the window covers the block.
FUNCTION bool try_window(tally_t tally, GLOBAL const bits_t *block, index_t count, u32 base) {
    window_t window = window_from(base);
    bits_t missed = 0;
    bits_t signs = SIGN_BIT;
    WIDEST_VECTORS
    for (index_t index = 0; index < count; index++) {
        bits_t bits = block[index];
        window = add_to_window(window, bits);
        missed |= misses(base, bits);
        signs &= bits;
    }
    if (missed & SIGN_BIT)
        return false;
    deposit_window(tally, window);
    deposit_signs(tally, signs);
    return true;
}

// An element goes into the bin of its digit as two pieces. A block is too short to overflow one.
typedef struct {
    i64 lower;
    i64 upper;
} pieces_t;

FUNCTION void deposit_bins(tally_t tally, const pieces_t *bins, extent_t extent) {
    for (u32 bin = lowest_of(extent) / DIGIT_BITS; bin <= highest_of(extent) / DIGIT_BITS; bin++) {
        pieces_t total = {0, 0};
        for (u32 turn = 0; turn < TURNS; turn++) {
            total.lower += bins[bin * TURNS + turn].lower;
            total.upper += bins[bin * TURNS + turn].upper;
        }
        deposit(tally, total.lower, bin * DIGIT_BITS);
        deposit(tally, total.upper, (bin + 1) * DIGIT_BITS);
    }
}

// Takes any block. Vectors cut the pieces, a strip at a time, and only the additions are scalar.
FUNCTION extent_t scatter(tally_t tally, GLOBAL const bits_t *block, index_t count) {
    pieces_t bins[BINS * TURNS] = {{0, 0}};
    extent_t extent = no_extent();
    bits_t signs = SIGN_BIT;
    for (index_t at = 0; at < count; at += STRIP) {
        index_t length = count - at < STRIP ? count - at : STRIP;
        word_t targets[STRIP];
        pieces_t pieces[STRIP];
        WIDEST_VECTORS
        for (index_t index = 0; index < length; index++) {
            bits_t bits = block[at + index];
            word_t shift = position_of(bits) % DIGIT_BITS;
            targets[index] = position_of(bits) / DIGIT_BITS * TURNS + (word_t)index % TURNS;
            pieces[index].lower = (u64)significand_of(bits) << shift & DIGIT_MASK;
            pieces[index].upper = (i64)significand_of(bits) >> (DIGIT_BITS - shift);
            extend(&extent, bits);
            signs &= bits;
        }
        for (index_t index = 0; index < length; index++) {
            bins[targets[index]].lower += pieces[index].lower;
            bins[targets[index]].upper += pieces[index].upper;
        }
    }
    deposit_bins(tally, bins, extent);
    deposit_signs(tally, signs);
    // The bins took infinities and NaN for numbers, but with one of those the digits do not matter.
    for (index_t index = 0; highest_of(extent) == NOT_FINITE && index < count; index++)
        if (position_of(block[index]) == NOT_FINITE)
            deposit_element(tally, block[index]);
    return extent;
}

FUNCTION void add_range(tally_t tally, GLOBAL const bits_t *elements, GLOBAL const bits_t *unused,
                        index_t begin, index_t end) {
    extent_t guess = no_extent();
    for (index_t at = begin; at < end && at < begin + FIRST_SAMPLE; at++)
        extend(&guess, elements[at]);
    for (index_t at = begin; at < end; at += WINDOW_ELEMENTS) {
        index_t count = end - at < WINDOW_ELEMENTS ? end - at : WINDOW_ELEMENTS;
        u32 base = base_for(guess);
        if (!covers(base, guess) || !try_window(tally, elements + at, count, base))
            guess = scatter(tally, elements + at, count);
    }
}
