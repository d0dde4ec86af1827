// Reductions of host memory, of any length, in pieces on a device.
#pragma once

#include "reduce/running.h"

// `total` starts as zeros, with `op` set.
sf_status sf_reduce_pieces(sf_device *device, const char *variant, const void *const *inputs,
                           uint64_t count, sf_running *total);

// Likewise, for the variant `exact`.
sf_status sf_add_exactly(sf_device *device, const void *const inputs[SF_MAX_INPUTS], uint64_t count,
                         sf_running *total);

// As `auto` gives it, except that a sum or dot product of floats is correctly rounded.
sf_status sf_reduce_rounded(sf_device *device, const sf_operator *op,
                            const void *const inputs[SF_MAX_INPUTS], uint64_t count,
                            sf_value *value);

// For an operator that only the device can combine. `result` gets one element.
sf_status sf_reduce_on_device(sf_device *device, const sf_operator *op, const void *elements,
                              uint64_t count, void *result);
