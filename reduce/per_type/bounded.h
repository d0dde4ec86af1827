// The first try at a correctly rounded `sum` or `dot`, as NAME says.
#include "sync/element.h"

#if ELEMENT_IS_FLOAT
#include "kernels/templates/op/two_sum.cl"

#include "kernels/templates/op/bounded.cl"

#define STEP_BYTES (32 * sizeof(element_t))
#define VECTOR_UNITS SF_FOR_EACH_FMA_UNIT
#if ELEMENT_BITS == 64
#define FOLD_RANGE fold_anchored
#endif
#include "reduce/per_type/host_folds.h"
#include "reduce/sums.h"
#if ELEMENT_BITS == 64
#include "reduce/per_type/anchored.h"
#endif

#include <float.h>

// The error is below twice the unit roundoff times the drift. Four times that also covers the
// roundings here, and those of the drift itself.
static double slack_of(const accumulator_t *total) { return 4 * DBL_EPSILON * total->drift; }

// Rounding keeps the order, so if both ends of an interval round alike, all between them do.
static bool settle(const void *accumulator, uint64_t count, double *rounded) {
    const accumulator_t *total = accumulator;
#if ELEMENT_BITS == 32
    float below = (float)(total->sum - slack_of(total));
    float above = (float)(total->sum + slack_of(total));
    *rounded = (float)total->sum;
    return total->drift == 0 || (below == above && !signbit(below) == !signbit(above));
#else
    *rounded = total->lost == 0 ? total->sum : total->sum + total->lost;
    if (total->drift == 0 && INPUT_COUNT == 1)
        return true;
    double rest = rounded_away(total->sum, total->lost);
    // What a tiny product loses may itself underflow, and so may the slack.
    double slack = slack_of(total) + DBL_EPSILON * fabs(rest) + (double)count * DBL_MIN;
    return *rounded + (rest - slack) == *rounded && *rounded + (rest + slack) == *rounded;
#endif
}

static bool is_special(const void *accumulator, double *special) {
    double sum = ((const accumulator_t *)accumulator)->sum;
    *special = isnan(sum) ? NAN : sum;
    return !isfinite(sum);
}

// Whether or not it is settled.
static sf_status finish(const void *accumulator, sf_value *value) {
    *value = (sf_value){.type = ELEMENT_TYPE};
    settle(accumulator, 0, &value->real);
    return SF_OK;
}

const sf_bounded_sum FOR_TYPE(EXPANDED_JOIN(sf_bounded, NAME)) = {
    {"bounded " EXPANDED_TEXT(NAME),
     INPUTS_TEXT,
     {"op/two_sum.cl", "op/bounded.cl"},
     HOST_FOLDS,
     .finish = finish},
    settle,
    is_special};
#endif
