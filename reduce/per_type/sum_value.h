// The results of sums and dot products, which define `as_integer`.
#pragma once

#include "sync/operator.h"

static inline __int128 value_of_wide(wide_t wide) {
    u64 lower_halves = wide.wrapped - ((u64)wide.upper_halves << 32);
    return (__int128)wide.upper_halves * ((__int128)1 << 32) + lower_halves;
}

// high * 2^64 + low.
static inline sf_big_integer big_integer(__int128 high, __int128 low) {
    return (sf_big_integer){high + (low >> 64), (uint64_t)low};
}

#if ELEMENT_IS_FLOAT
static sf_status finish(const void *accumulator, sf_value *value) {
    *value = (sf_value){ELEMENT_TYPE, .real = *(const accumulator_t *)accumulator};
    return SF_OK;
}
#define FINISH_SUM .finish = finish
#else
static sf_big_integer as_integer(const void *accumulator);

static sf_status finish(const void *accumulator, sf_value *value) {
    return sf_narrow(as_integer(accumulator), value);
}
#define FINISH_SUM .finish = finish, .as_integer = as_integer
#endif
