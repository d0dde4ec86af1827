#include "reduce/operators.h"

#include <string.h>

// Defined in per_type/.
extern const sf_operator sf_sum_f32, sf_sum_f64, sf_sum_i32, sf_sum_i64;
extern const sf_operator sf_argmin_f32, sf_argmin_f64, sf_argmin_i32, sf_argmin_i64;

static const sf_operator *const operators[][SF_TYPE_COUNT] = {
    {&sf_sum_f32, &sf_sum_f64, &sf_sum_i32, &sf_sum_i64},
    {&sf_argmin_f32, &sf_argmin_f64, &sf_argmin_i32, &sf_argmin_i64},
};

sf_status sf_operator_find(const char *name, sf_type type, const sf_operator **op) {
    for (size_t i = 0; i < SF_COUNT(operators); i++) {
        if (strcmp(operators[i][type]->name, name) == 0) {
            *op = operators[i][type];
            return SF_OK;
        }
    }
    return sf_fail(SF_INVALID, "unknown operator '%s'; the operators are sum and argmin", name);
}
