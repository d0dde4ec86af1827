#include "sync/element.h"

#include "kernels/templates/op/sum.cl"

#include "reduce/per_type/host_folds.h"

static sf_status finish(const void *accumulator, sf_value *value) {
    accumulator_t total = *(const accumulator_t *)accumulator;
#if ELEMENT_IS_FLOAT
    *value = (sf_value){ELEMENT_TYPE, .real = total};
#elif ELEMENT_BITS == 32
    *value = (sf_value){SF_I64, .integer = total};
#else
    u64 lower_halves = total.wrapped - ((u64)total.upper_halves << 32);
    __int128 sum = (__int128)total.upper_halves * ((__int128)1 << 32) + lower_halves;
    if (sum < INT64_MIN || sum > INT64_MAX)
        return sf_fail(SF_INVALID, "the sum, about %.6g, does not fit in 64 bits", (double)sum);
    *value = (sf_value){SF_I64, .integer = (int64_t)sum};
#endif
    return SF_OK;
}

const sf_operator FOR_TYPE(sf_sum) = {"sum", HOST_FOLDS, .finish = finish};
