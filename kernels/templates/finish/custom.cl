// The result of a user's operator is its total, with nothing beside it.
#define HAS_NO_STATUS 1
typedef accumulator_t outcome_t;

FUNCTION outcome_t finish(accumulator_t total, u64 depth) { return total; }
