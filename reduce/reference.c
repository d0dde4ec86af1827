#include "reduce/reference.h"

#include <float.h>
#include <math.h>
#include <string.h>

static int64_t integer_at(sf_type type, const void *elements, uint64_t index) {
    return type == SF_I32 ? ((const int32_t *)elements)[index] : ((const int64_t *)elements)[index];
}

static sf_value value_at(sf_type type, const void *elements, uint64_t index) {
    if (type == SF_F32)
        return (sf_value){type, .real = ((const float *)elements)[index]};
    if (type == SF_F64)
        return (sf_value){type, .real = ((const double *)elements)[index]};
    return (sf_value){SF_I64, .integer = integer_at(type, elements, index)};
}

static bool is_below(sf_value left, sf_value right, bool orders_zeros) {
    return left.integer < right.integer || left.real < right.real ||
           (orders_zeros && left.real == right.real && signbit(left.real) && !signbit(right.real));
}

static bool gives_index(const sf_operator *op) { return strstr(op->name, "arg"); }

static void search(sf_running_reference *running, const void *elements, uint64_t count) {
    bool largest = strstr(running->op->name, "max");
    bool orders_zeros = !gives_index(running->op);
    sf_type type = running->op->type;
    sf_value best = running->best;
    for (uint64_t index = 0; index < count && !isnan(best.real); index++) {
        sf_value value = value_at(type, elements, index);
        if (running->count + index == 0 || isnan(value.real) ||
            (largest ? is_below(best, value, orders_zeros) : is_below(value, best, orders_zeros))) {
            best = value;
            running->best_index = running->count + index;
        }
    }
    running->best = best;
}

static void add_integers(sf_running_reference *running, const void *elements, const void *partners,
                         uint64_t count) {
    sf_type type = running->op->type;
    __int128 sum = running->sum;
    for (uint64_t index = 0; index < count; index++) {
        __int128 term = integer_at(type, elements, index);
        term *= partners ? integer_at(type, partners, index) : 1;
        if (__builtin_add_overflow(sum, term, &sum))
            running->wraps += term < 0 ? -1 : 1;
    }
    running->sum = sum;
}

void sf_running_reference_add(sf_running_reference *running, const void *elements,
                              const void *partners, uint64_t count) {
    const sf_operator *op = running->op;
    partners = op->inputs == 2 ? partners : NULL;
    if (op->needs_elements)
        search(running, elements, count);
    else if (sf_type_is_float(op->type))
        sf_reference_add_terms(&running->terms, op->type, elements, partners, count);
    else
        add_integers(running, elements, partners, count);
    running->count += count;
}

sf_reference sf_running_reference_result(const sf_running_reference *running) {
    const sf_operator *op = running->op;
    if (gives_index(op))
        return (sf_reference){running->count > 0,
                              .value = {SF_I64, .integer = (int64_t)running->best_index}};
    if (op->needs_elements)
        return (sf_reference){running->count > 0, running->best, .is_element = true};
    if (!sf_type_is_float(op->type))
        return (sf_reference){!running->wraps && running->sum >= INT64_MIN &&
                                  running->sum <= INT64_MAX,
                              .value = {SF_I64, .integer = (int64_t)running->sum}};
    sf_reference_sum sum = sf_reference_round(&running->terms, op->type);
    return (sf_reference){
        true,           {op->type, .real = sum.precise},      sum.magnitude,
        sum.all_finite, op->inputs == 2 ? running->count : 0, .rounded = sum.rounded};
}

sf_reference sf_reference_of(const sf_operator *op, const void *elements, const void *partners,
                             uint64_t count) {
    sf_running_reference running = {.op = op};
    sf_running_reference_add(&running, elements, partners, count);
    return sf_running_reference_result(&running);
}

// Each rounding on an element's way to the total scales it by at most 1 + u, so the total is off by
// at most ((1 + u)^depth - 1) times the magnitude. The reference's own rounding adds one step. So
// does a product, which may also lose a subnormal's last bit.
static long double error_bound(const sf_reference *reference, uint64_t depth) {
    if (reference->magnitude == 0)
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
    long double error = fabsl((long double)value.real - expected->real);
    if (depth == 0 && reference->magnitude > 0)
        return (sf_judgement){value.real == reference->rounded, (double)error,
                              fabs(reference->rounded - expected->real)};
    long double bound = error_bound(reference, depth);
    return (sf_judgement){error <= bound, (double)error, (double)bound};
}
