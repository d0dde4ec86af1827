#include "reduce/reference.h"

#include "reduce/reference_sum.h"

#include <float.h>
#include <math.h>
#include <string.h>

static int64_t integer_at(sf_type type, const void *elements, uint64_t index) {
    return type == SF_I32 ? ((const int32_t *)elements)[index] : ((const int64_t *)elements)[index];
}

static double real_at(sf_type type, const void *elements, uint64_t index) {
    return type == SF_F32 ? ((const float *)elements)[index] : ((const double *)elements)[index];
}

static sf_reference integer_sum(sf_type type, const void *elements, uint64_t count) {
    __int128 sum = 0;
    for (uint64_t index = 0; index < count; index++)
        sum += integer_at(type, elements, index);
    return (sf_reference){.exists = sum >= INT64_MIN && sum <= INT64_MAX,
                          .value = {SF_I64, .integer = (int64_t)sum}};
}

static uint64_t first_smallest(sf_type type, const void *elements, uint64_t count) {
    uint64_t best = 0;
    for (uint64_t index = 0; index < count; index++) {
        if (!sf_type_is_float(type)) {
            if (integer_at(type, elements, index) < integer_at(type, elements, best))
                best = index;
        } else if (isnan(real_at(type, elements, index))) {
            return index;
        } else if (real_at(type, elements, index) < real_at(type, elements, best)) {
            best = index;
        }
    }
    return best;
}

sf_status sf_reference_compute(const sf_operator *op, const void *elements, uint64_t count,
                               sf_reference *reference) {
    if (strcmp(op->name, "argmin") == 0) {
        int64_t index = (int64_t)first_smallest(op->type, elements, count);
        *reference = (sf_reference){.exists = count > 0, .value = {SF_I64, .integer = index}};
    } else if (strcmp(op->name, "sum") != 0) {
        return sf_fail(SF_INVALID, "operator %s has no reference", op->name);
    } else if (sf_type_is_float(op->type)) {
        sf_reference_sum sum;
        SF_TRY(sf_sum_exactly(op->type, elements, count, &sum));
        *reference =
            (sf_reference){true, {op->type, .real = sum.precise}, sum.magnitude, sum.all_finite};
    } else {
        *reference = integer_sum(op->type, elements, count);
    }
    return SF_OK;
}

// Each rounding on an element's way to the total scales it by at most 1 + u, so the total is off by
// at most ((1 + u)^depth - 1) times the magnitude. The reference's own rounding adds one step.
static double error_bound(const sf_reference *reference, uint64_t depth) {
    if (depth == 0 || reference->magnitude == 0)
        return 0;
    double unit_roundoff = (reference->value.type == SF_F32 ? FLT_EPSILON : DBL_EPSILON) / 2;
    return expm1((double)(depth + 1) * log1p(unit_roundoff)) * reference->magnitude;
}

sf_judgement sf_reference_judge(const sf_reference *reference, sf_value value, uint64_t depth) {
    const sf_value *expected = &reference->value;
    if (!reference->exists || value.type != expected->type)
        return (sf_judgement){.right = false};
    if (!sf_type_is_float(value.type))
        return (sf_judgement){.right = value.integer == expected->integer,
                              .error = fabs((double)((__int128)value.integer - expected->integer))};
    if (!isfinite(expected->real) || !isfinite(value.real))
        return (sf_judgement){.right = value.real == expected->real ||
                                       (isnan(value.real) && isnan(expected->real))};
    double error = fabs(value.real - expected->real);
    double bound = error_bound(reference, depth);
    return (sf_judgement){error <= bound, error, bound};
}
