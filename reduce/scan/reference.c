#include "reduce/scan/reference.h"

#include "reduce/scan/form.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef struct {
    sf_type type, result_type;
    const void *elements, *results;
    uint64_t count;
    bool lags; // by one element, as it is exclusive
} scanned;

static inline double real_at(sf_type type, const void *numbers, uint64_t index) {
    return type == SF_F32 ? ((const float *)numbers)[index] : ((const double *)numbers)[index];
}

static inline int64_t integer_at(sf_type type, const void *numbers, uint64_t index) {
    return type == SF_I32 ? ((const int32_t *)numbers)[index] : ((const int64_t *)numbers)[index];
}

static sf_scan_judgement judge_integers(scanned scan, sf_op op) {
    int64_t highest = scan.type == SF_I32 ? INT32_MAX : INT64_MAX;
    __int128 wanted = op == SF_SUM ? 0 : op == SF_MIN ? highest : -highest - 1;
    for (uint64_t index = 0; index < scan.count; index++) {
        if (index >= scan.lags) {
            int64_t next = integer_at(scan.type, scan.elements, index - scan.lags);
            wanted = op == SF_SUM                        ? wanted + next
                     : (next > wanted) == (op == SF_MAX) ? next
                                                         : wanted;
        }
        int64_t got = integer_at(scan.result_type, scan.results, index);
        if (got != wanted)
            return (sf_scan_judgement){false, index, (long double)got, (long double)wanted};
    }
    return (sf_scan_judgement){.is_right = true};
}

static inline bool is_same(double got, double wanted) {
    return got == wanted ? !signbit(got) == !signbit(wanted) : isnan(got) && isnan(wanted);
}

// A NaN beats all, and -0 is below +0.
static inline bool beats(double number, double best, bool is_max) {
    if (isnan(number) || isnan(best))
        return !isnan(best);
    return number == best ? (signbit(number) != 0) != is_max : (number > best) == is_max;
}

static sf_scan_judgement judge_extremes(scanned scan, bool is_max) {
    double best = is_max ? -HUGE_VAL : HUGE_VAL;
    for (uint64_t index = 0; index < scan.count; index++) {
        double next =
            index >= scan.lags ? real_at(scan.type, scan.elements, index - scan.lags) : best;
        best = beats(next, best, is_max) ? next : best;
        if (!is_same(real_at(scan.type, scan.results, index), best))
            return (sf_scan_judgement){false, index, real_at(scan.type, scan.results, index), best};
    }
    return (sf_scan_judgement){.is_right = true};
}

// In twice the precision of f64. From the first huge term on, all is scaled down to fit.
typedef struct {
    double value, lost, magnitude;
    double scale;
    double beyond; // the sum of the infinities and NaNs
} running_sum;

static inline running_sum add(running_sum sum, double number) {
    static const double HUGE_TERM = 0x1p960, SHRINK = 0x1p-64;
    if (!isfinite(number))
        return (running_sum){.beyond = sum.beyond + number};
    if (fabs(number) > HUGE_TERM && sum.scale == 1)
        sum =
            (running_sum){sum.value * SHRINK, sum.lost * SHRINK, sum.magnitude * SHRINK, SHRINK, 0};
    number *= sum.scale;
    double next = sum.value + number, part = next - sum.value;
    sum.lost += (sum.value - (next - part)) + (number - part);
    sum.value = next;
    sum.magnitude += fabs(number);
    return sum;
}

static sf_scan_judgement judge_sums(scanned scan, uint64_t depth) {
    double epsilon = scan.type == SF_F32 ? FLT_EPSILON : DBL_EPSILON;
    double rounding = depth == SF_NO_ROUNDING ? 0 : epsilon / 2;
    double of_terms = rounding * (depth ? (double)depth : 1.0 / 256);
    running_sum sum = {.scale = 1};
    for (uint64_t index = 0; index < scan.count; index++) {
        if (index >= scan.lags)
            sum = add(sum, real_at(scan.type, scan.elements, index - scan.lags));
        double got = real_at(scan.type, scan.results, index);
        double bound = rounding * fabs(sum.value) + of_terms * sum.magnitude;
        if (sum.beyond == 0 && fabs(got * sum.scale - sum.value - sum.lost) <= bound)
            continue;
        double wanted = sum.beyond != 0 ? sum.beyond : (sum.value + sum.lost) / sum.scale;
        if (isfinite(got) || !is_same(got, scan.type == SF_F32 ? (float)wanted : wanted))
            return (sf_scan_judgement){false, index, got, wanted};
    }
    return (sf_scan_judgement){.is_right = true};
}

sf_scan_judgement sf_scan_judge(const sf_operator *op, bool is_exclusive, const void *elements,
                                uint64_t count, const void *results, uint64_t depth) {
    scanned scan = {op->type, sf_scan_result_type(op), elements, results, count, is_exclusive};
    sf_op which = strcmp(op->name, "sum") == 0   ? SF_SUM
                  : strcmp(op->name, "min") == 0 ? SF_MIN
                                                 : SF_MAX;
    if (!sf_type_is_float(op->type))
        return judge_integers(scan, which);
    return which == SF_SUM ? judge_sums(scan, depth) : judge_extremes(scan, which == SF_MAX);
}
