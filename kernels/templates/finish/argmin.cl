// The place that has won.
FUNCTION outcome_t finish(accumulator_t best, u64 depth) {
    return integer_outcome((i64)best.index, true);
}
