// The numbers in a user's buffers, whose types need not be the operator's.
#pragma once

#include "harness/base/numbers.h"
#include "kernels/runtime/plain_kernel.h"

// An unsigned number counts as the signed one with its bits.
sf_type scalar_type(const sf_parameter *parameter);
long double scalar_at(sf_type type, const void *scalars, uint64_t index);
void scalar_store(sf_type type, long double value, void *scalars, uint64_t index);
// Likewise into an input, which may also be of 8 or 16 bits. A half holds what needs no rounding.
void scalar_store_as(const sf_parameter *parameter, long double value, void *scalars,
                     uint64_t index);
bool scalar_is_narrow(const sf_parameter *parameter);

long double scalar_identity(const sf_operator *op, const sf_parameter *parameter);
// A word that spoils any result that it gets into.
uint32_t scalar_poison(const sf_operator *op, const sf_parameter *parameter);
