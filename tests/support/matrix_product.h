// The product of 2x2 matrices modulo 2^32: an operator that does not commute. Each i32 element
// stands for an invertible matrix, so that no factor can hide another.
#pragma once

#include "sync/operator.h"

extern const sf_operator matrix_product;

// By a plain loop of its own.
sf_value expected_matrix_product(const int32_t *elements, uint64_t count);
