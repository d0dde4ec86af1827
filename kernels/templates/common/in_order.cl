// On a CPU, operands that must keep their order combine fastest as pairs of neighbours, and pairs
// of those: no pair waits for another, and their loops vectorize. A larger group would put its
// threads' arrays on one stack.
#if !COMMUTATIVE && defined(ON_CPU) && GROUP_SIZE == 1
#define FOLDS_PAIRS 1
#define PAIRS 64

FUNCTION void halve(const accumulator_t *operands, accumulator_t *pairs, index_t count) {
    for (index_t pair = 0; pair < count; pair++)
        pairs[pair] = combine(operands[2 * pair], operands[2 * pair + 1]);
}

FUNCTION accumulator_t fold_pairs(inputs_t inputs, index_t begin, index_t end) {
    accumulator_t total = identity();
    for (; begin + 2 * PAIRS <= end; begin += 2 * PAIRS) {
        accumulator_t pairs[PAIRS], fours[PAIRS / 2];
        for (index_t pair = 0; pair < PAIRS; pair++)
            pairs[pair] =
                combine(fetch(inputs, begin + 2 * pair), fetch(inputs, begin + 2 * pair + 1));
        halve(pairs, fours, PAIRS / 2);
        halve(fours, pairs, PAIRS / 4);
        for (index_t pair = 0; pair < PAIRS / 8; pair++)
            total = combine(total, combine(pairs[2 * pair], pairs[2 * pair + 1]));
    }
    for (; begin < end; begin++)
        total = combine(total, fetch(inputs, begin));
    return total;
}
#endif
