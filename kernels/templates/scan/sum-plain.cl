// The results of op/sum.cl for floats: each is the accumulator as it is.
typedef element_t result_t;

FUNCTION result_t result_of(accumulator_t sum) { return sum; }
