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

static sf_reference integer_sum(sf_type type, const void *elements, const void *partners,
                                uint64_t count) {
    __int128 sum = 0;
    int64_t wraps = 0; // around 2^128
    for (uint64_t index = 0; index < count; index++) {
        __int128 term = integer_at(type, elements, index);
        term *= partners ? integer_at(type, partners, index) : 1;
        if (__builtin_add_overflow(sum, term, &sum))
            wraps += term < 0 ? -1 : 1;
    }
    return (sf_reference){.exists = !wraps && sum >= INT64_MIN && sum <= INT64_MAX,
                          .value = {SF_I64, .integer = (int64_t)sum}};
}

static bool is_below(sf_type type, const void *elements, uint64_t one, uint64_t other,
                     bool orders_zeros) {
    if (!sf_type_is_float(type))
        return integer_at(type, elements, one) < integer_at(type, elements, other);
    double left = real_at(type, elements, one);
    double right = real_at(type, elements, other);
    return left < right || (orders_zeros && left == right && signbit(left) && !signbit(right));
}

static sf_reference extreme(sf_type type, const void *elements, uint64_t count, bool largest,
                            bool as_index) {
    uint64_t best = 0;
    for (uint64_t index = 0; index < count; index++) {
        bool is_nan = sf_type_is_float(type) && isnan(real_at(type, elements, index));
        if (is_nan ||
            is_below(type, elements, largest ? best : index, largest ? index : best, !as_index))
            best = index;
        if (is_nan)
            break;
    }
    sf_reference found = {count > 0, {SF_I64, .integer = (int64_t)best}, .is_element = !as_index};
    if (count && !as_index && sf_type_is_float(type))
        found.value = (sf_value){type, .real = real_at(type, elements, best)};
    else if (count && !as_index)
        found.value.integer = integer_at(type, elements, best);
    return found;
}

sf_status sf_reference_compute(const sf_operator *op, const void *elements, const void *partners,
                               uint64_t count, sf_reference *reference) {
    bool as_index = strncmp(op->name, "arg", strlen("arg")) == 0;
    const char *kind = op->name + (as_index ? strlen("arg") : 0);
    partners = op->inputs == 2 ? partners : NULL;
    if (strcmp(kind, "min") == 0 || strcmp(kind, "max") == 0) {
        *reference = extreme(op->type, elements, count, strcmp(kind, "max") == 0, as_index);
    } else if (strcmp(op->name, "sum") != 0 && strcmp(op->name, "dot") != 0) {
        return sf_fail(SF_INVALID, "operator %s has no reference", op->name);
    } else if (sf_type_is_float(op->type)) {
        sf_reference_sum sum;
        SF_TRY(sf_sum_exactly(op->type, elements, partners, count, &sum));
        *reference = (sf_reference){true,
                                    {op->type, .real = sum.precise},
                                    sum.magnitude,
                                    sum.all_finite,
                                    .products = partners ? count : 0};
    } else {
        *reference = integer_sum(op->type, elements, partners, count);
    }
    return SF_OK;
}

// Each rounding on an element's way to the total scales it by at most 1 + u, so the total is off by
// at most ((1 + u)^depth - 1) times the magnitude. The reference's own rounding adds one step. So
// does a product, which may also lose a subnormal's last bit.
static double error_bound(const sf_reference *reference, uint64_t depth) {
    if (depth == 0 || reference->magnitude == 0)
        return 0;
    bool is_f32 = reference->value.type == SF_F32;
    double steps = (double)(depth + 1 + (reference->products > 0));
    return expm1(steps * log1p((is_f32 ? FLT_EPSILON : DBL_EPSILON) / 2)) * reference->magnitude +
           (double)reference->products * (is_f32 ? FLT_TRUE_MIN : DBL_TRUE_MIN);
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
    if (reference->is_element && !signbit(value.real) != !signbit(expected->real))
        return (sf_judgement){.right = false};
    double error = fabs(value.real - expected->real);
    double bound = error_bound(reference, depth);
    return (sf_judgement){error <= bound, error, bound};
}
