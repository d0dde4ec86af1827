#include "reduce/sums.h"

// Defined in per_type/.
#define BOTH_TYPES(name) name##_f32, name##_f64
extern const sf_sum_in_parts BOTH_TYPES(sf_guarded_sum), BOTH_TYPES(sf_guarded_dot),
    BOTH_TYPES(sf_compensated);
extern const sf_bounded_sum BOTH_TYPES(sf_bounded_sum), BOTH_TYPES(sf_bounded_dot);

#define OF_TYPE(name, op) ((op)->type == SF_F32 ? &name##_f32 : &name##_f64)

const sf_sum_in_parts *sf_guarded_form(const sf_operator *op) {
    return op->inputs == 1 ? OF_TYPE(sf_guarded_sum, op) : OF_TYPE(sf_guarded_dot, op);
}

const sf_sum_in_parts *sf_compensated_form(const sf_operator *sum) {
    return OF_TYPE(sf_compensated, sum);
}

const sf_bounded_sum *sf_bounded_form(const sf_operator *op) {
    return op->inputs == 1 ? OF_TYPE(sf_bounded_sum, op) : OF_TYPE(sf_bounded_dot, op);
}
