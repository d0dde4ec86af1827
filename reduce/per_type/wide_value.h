// The values of op/wide_integer.cl on the host.
#pragma once

#include "sync/operator.h"

static inline __int128 value_of_wide(wide_t wide) {
    u64 lower_halves = wide.wrapped - ((u64)wide.upper_halves << 32);
    return (__int128)wide.upper_halves * ((__int128)1 << 32) + lower_halves;
}

// The integer high * 2^64 + low, if it fits.
static inline sf_status narrow(__int128 high, __int128 low, sf_value *value) {
    *value = (sf_value){SF_I64, .integer = (int64_t)low};
    if (high + (low >> 64) == (value->integer < 0 ? -1 : 0))
        return SF_OK;
    return sf_fail(SF_INVALID, "the sum, about %.6g, does not fit in 64 bits",
                   0x1p64 * (double)(high + (low >> 64)) + (double)(u64)low);
}
