#include "reduce/operators.h"

#include <string.h>

// Defined in per_type/, and listed in the order of sf_op.
#define EACH_OPERATOR(X) X(sum) X(min) X(max) X(argmin) X(argmax) X(dot)
#define DECLARE(name)                                                                              \
    extern const sf_operator sf_##name##_f32, sf_##name##_f64, sf_##name##_i32, sf_##name##_i64;
#define AS_ROW(name) {&sf_##name##_f32, &sf_##name##_f64, &sf_##name##_i32, &sf_##name##_i64},

EACH_OPERATOR(DECLARE)
static const sf_operator *const operators[][SF_TYPE_COUNT] = {EACH_OPERATOR(AS_ROW)};

const sf_operator *sf_operator_at(size_t position, sf_type type) {
    return position < SF_COUNT(operators) ? operators[position][type] : NULL;
}

sf_status sf_operator_find(const char *name, sf_type type, const sf_operator **op) {
    for (size_t i = 0; i < SF_COUNT(operators); i++) {
        if (strcmp(operators[i][type]->name, name) == 0) {
            *op = operators[i][type];
            return SF_OK;
        }
    }
    return sf_fail(SF_INVALID,
                   "unknown operator '%s'; the operators are sum, min, max, argmin, argmax and dot",
                   name);
}
