// An operator's `finish(total, depth)` makes this of its accumulator, on the host or on a device.
// `depth` is the longest chain of roundings behind the total.
typedef struct {
    union {
        i64 integer;
        element_t real;
    } value;
    u64 status;
} outcome_t;

enum { OUTCOME_FINE, OUTCOME_DOES_NOT_FIT, OUTCOME_GAVE_UP = 4 }; // as in sf_status

FUNCTION outcome_t integer_outcome(i64 integer, bool fits) {
    outcome_t outcome = {{integer}, (u64)(fits ? OUTCOME_FINE : OUTCOME_DOES_NOT_FIT)};
    return outcome;
}

FUNCTION outcome_t real_outcome(element_t real) {
    outcome_t outcome = integer_outcome(0, true);
    outcome.value.real = real;
    return outcome;
}
