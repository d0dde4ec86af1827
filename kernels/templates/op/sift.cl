// An argmin of contiguous elements that vectorizes: only the lowest key of each block is found, in
// two streams, and the one block that holds the winner is then searched for its place.
#define SIFTS 1
#define BLOCK 512

FUNCTION accumulator_t search(GLOBAL const element_t *elements, index_t begin, index_t end) {
    KEY lowest = HIGHEST_KEY;
    for (index_t index = begin; index < end; index++)
        lowest = lower(lowest, key_of(elements[index]));
    accumulator_t best = candidate(lowest, begin);
    while (best.index < end && lift(elements[best.index], 0).key != best.key)
        best.index++;
    return best.index < end ? best : identity();
}

FUNCTION accumulator_t sift(GLOBAL const element_t *elements, index_t begin, index_t end) {
    index_t stream_length = (end - begin) / (2 * (index_t)BLOCK) * BLOCK;
    accumulator_t best = identity();
    for (index_t block = begin; block < begin + stream_length; block += BLOCK) {
        GLOBAL const element_t *first = elements + block;
        GLOBAL const element_t *second = first + stream_length;
        KEY first_lowest = HIGHEST_KEY, second_lowest = HIGHEST_KEY;
        WIDEST_VECTORS
        for (u32 item = 0; item < BLOCK; item++) {
            first_lowest = lower(first_lowest, key_of(first[item]));
            second_lowest = lower(second_lowest, key_of(second[item]));
        }
        best = combine(best, candidate(first_lowest, block));
        best = combine(best, candidate(second_lowest, block + stream_length));
    }
    if (stream_length)
        best = search(elements, best.index, best.index + BLOCK);
    return combine(best, search(elements, begin + 2 * stream_length, end));
}
