// Exactly what the addition left + right loses, found with no branch (Knuth's two-sum).
FUNCTION element_t rounded_away(element_t left, element_t right) {
    element_t sum = left + right;
    element_t right_part = sum - left;
    return (left - (sum - right_part)) + (right - right_part);
}

// Unrolled, a loop over totals of several parts would not fill the vectors. In more than one step
// it would keep them in memory, which halves its speed on a long input.
#ifdef ON_CPU
#undef ACROSS_LANES
#define ACROSS_LANES _Pragma("clang loop vectorize_width(LANES)")
#endif
