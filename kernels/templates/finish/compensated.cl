// Beside an infinity, what was lost is NaN.
FUNCTION element_t usable_loss(accumulator_t total) {
    return absolute(total.lost) < POSITIVE_INFINITY ? total.lost : 0;
}

FUNCTION outcome_t finish(accumulator_t total, u64 depth) {
    return real_outcome(total.sum + usable_loss(total));
}
