// Seeded lists and forests, with their ranks.
#pragma once

#include "kernels/runtime/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct shape shape;

// NULL past the last, or for an unknown name.
const shape *shape_at(size_t position);
const shape *shape_find(const char *name);
const char *shape_name(const shape *form);
bool shape_is_list(const shape *form);

// Fills `next` and `ranks`, and returns a list's head.
uint32_t shape_generate(const shape *form, uint32_t count, uint64_t seed, int32_t *next,
                        int32_t *ranks);

// Weights of SF_I64 or SF_F64, whose sums are exact in any order.
void shape_weigh(sf_type type, uint32_t count, uint64_t seed, void *weights);
