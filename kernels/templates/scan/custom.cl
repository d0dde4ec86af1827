// The results of a user's operator are its totals, aligned as the elements are.
typedef element_t result_t;

FUNCTION result_t result_of(accumulator_t total) {
    union {
        accumulator_t total;
        result_t written;
    } same = {total};
    return same.written;
}
