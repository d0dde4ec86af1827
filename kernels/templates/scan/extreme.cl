// The results of a running minimum or maximum are elements again.
typedef element_t result_t;

FUNCTION result_t result_of(accumulator_t key) { return element_of(key); }
