#include "reduce/scan/reference.h"

#include "reduce/scan/form.h"

#include <float.h>
#include <math.h>
#include <string.h>

// A long double holds every element and every integer result exactly.
_Static_assert(LDBL_MANT_DIG >= 64, "the reference needs a wide long double");

static inline long double number_at(sf_type type, const void *numbers, uint64_t index) {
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
    double beyond; // the sum of the infinities and NaNs, on which long doubles are very slow
} running;

static inline void add(running *sum, long double number) {
    if (!isfinite(number)) {
        sum->beyond += (double)number;
        return;
    }
    long double next = sum->value + number, part = next - sum->value;
    sum->lost += (sum->value - (next - part)) + (number - part);
    sum->value = next;
    sum->magnitude += fabsl(number);
}

static bool is_same(long double got, long double wanted) {
    return got == wanted ? !signbit(got) == !signbit(wanted) : isnan(got) && isnan(wanted);
}

static inline bool is_near(sf_type type, long double got, const running *sum, long double slack) {
    if (sum->beyond != 0)
        return isnan(sum->beyond) ? isnan(got) : got == sum->beyond;
    long double wanted = sum->value + sum->lost;
    long double rounding = type == SF_F32 ? FLT_EPSILON / 2 : DBL_EPSILON / 2;
    long double bound = slack > 0 ? rounding * (fabsl(wanted) + slack * sum->magnitude) : 0;
    if (fabsl(got - wanted) <= bound)
        return true;
    return !isfinite(got) && is_same(got, type == SF_F32 ? (float)wanted : (double)wanted);
}

sf_scan_judgement sf_scan_judge(const sf_operator *op, bool is_exclusive, const void *elements,
                                uint64_t count, const void *results, uint64_t depth) {
    bool is_sum = strcmp(op->name, "sum") == 0, is_max = strcmp(op->name, "max") == 0;
    sf_type type = op->type, result_type = sf_scan_result_type(op);
    long double slack = !op->rounds || depth == SF_NO_ROUNDING ? 0
                        : depth                                ? (long double)depth
                                                               : 1.0L / 256;
    running so_far = {.value = is_sum ? 0 : worst_of(type, is_max)};
    for (uint64_t index = 0; index < count; index++) {
        if (index >= is_exclusive) {
            long double number = number_at(type, elements, index - is_exclusive);
            if (is_sum)
                add(&so_far, number);
            else if (beats(number, so_far.value, is_max))
                so_far.value = number;
        }
        long double got = number_at(result_type, results, index);
        if (is_sum ? !is_near(type, got, &so_far, slack) : !is_same(got, so_far.value))
            return (sf_scan_judgement){false, index, got, so_far.value + so_far.lost + so_far.beyond};
    }
    return (sf_scan_judgement){.is_right = true};
}
