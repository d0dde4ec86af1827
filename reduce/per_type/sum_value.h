// The results of sums and dot products.
#pragma once

#include "kernels/templates/finish/outcome.cl"

#include "kernels/templates/finish/sum.cl"

#include "reduce/per_type/host_finish.h"

#if ELEMENT_IS_FLOAT
static sf_status finish_on_host(const void *accumulator, sf_value *value) {
    *value = value_of(accumulator, true);
    return SF_OK;
}
#define FINISH_SUM .finish_template = "finish/sum.cl", .finish = finish_on_host
#else
static sf_big_integer as_integer(const void *accumulator) {
    words3_t words = whole_total(*(const accumulator_t *)accumulator);
    return (sf_big_integer){(__int128)words.high * ((__int128)1 << 64) + words.middle, words.low};
}

static sf_status finish_on_host(const void *accumulator, sf_value *value) {
    return sf_narrow(as_integer(accumulator), value);
}
#define FINISH_SUM                                                                                 \
    .finish_template = "finish/sum.cl", .finish = finish_on_host, .as_integer = as_integer
#endif
