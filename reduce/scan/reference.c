#include "reduce/scan/reference.h"

#include "reduce/scan/form.h"

#include <float.h>
#include <math.h>
#include <string.h>

// A long double holds every element and every integer result exactly.
_Static_assert(LDBL_MANT_DIG >= 64, "the reference needs a wide long double");

static long double number_at(sf_type type, const void *numbers, uint64_t index) {
    switch (type) {
    case SF_F32:
        return ((const float *)numbers)[index];
    case SF_F64:
        return ((const double *)numbers)[index];
    case SF_I32:
        return ((const int32_t *)numbers)[index];
    default:
        return (long double)((const int64_t *)numbers)[index];
    }
}

// A NaN beats all, and -0 is below +0.
static bool beats(long double number, long double best, bool is_max) {
    if (isnan(number) || isnan(best))
        return !isnan(best);
    if (number == best)
        return (signbit(number) != 0) != is_max;
    return (number > best) == is_max;
}

static long double worst_of(sf_type type, bool is_max) {
    long double highest = type == SF_I32 ? INT32_MAX : type == SF_I64 ? INT64_MAX : HUGE_VALL;
    return is_max ? -highest - 1 : highest;
}

typedef struct {
    long double value, lost, magnitude;
} running;

static void add(running *sum, long double number) {
    long double next = sum->value + number;
    if (isfinite(next))
        sum->lost += fabsl(sum->value) > fabsl(number) ? sum->value - next + number
                                                       : number - next + sum->value;
    sum->value = next;
    sum->magnitude += fabsl(number);
}

static bool agrees(sf_type type, long double got, const running *sum, bool is_sum, uint64_t depth) {
    long double wanted = sum->value + sum->lost;
    if (isnan(got) || isnan(wanted))
        return isnan(got) && isnan(wanted);
    if (!is_sum || !sf_type_is_float(type) || depth == SF_NO_ROUNDING)
        return got == wanted && (is_sum || !signbit(got) == !signbit(sum->value));
    if (isinf(got) || isinf(wanted))
        return got == (type == SF_F32 ? (float)wanted : (double)wanted);
    long double rounding = type == SF_F32 ? FLT_EPSILON / 2 : DBL_EPSILON / 2;
    long double roundings = depth ? (long double)depth : 1.0L / 256;
    return fabsl(got - wanted) <= rounding * (fabsl(wanted) + roundings * sum->magnitude);
}

sf_scan_judgement sf_scan_judge(const sf_operator *op, bool is_exclusive, const void *elements,
                                uint64_t count, const void *results, uint64_t depth) {
    bool is_sum = strcmp(op->name, "sum") == 0, is_max = strcmp(op->name, "max") == 0;
    sf_type result_type = sf_scan_result_type(op);
    running so_far = {.value = is_sum ? 0 : worst_of(op->type, is_max)};
    for (uint64_t index = 0; index < count; index++) {
        if (index >= is_exclusive) {
            long double number = number_at(op->type, elements, index - is_exclusive);
            if (is_sum)
                add(&so_far, number);
            else if (beats(number, so_far.value, is_max))
                so_far.value = number;
        }
        long double got = number_at(result_type, results, index);
        if (!agrees(op->type, got, &so_far, is_sum, depth))
            return (sf_scan_judgement){false, index, got, so_far.value + so_far.lost};
    }
    return (sf_scan_judgement){.is_right = true};
}
