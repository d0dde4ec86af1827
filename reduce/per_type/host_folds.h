// Turns the operator template included before this into the host functions of an sf_operator.
#pragma once

#include "kernels/runtime/team.h"
#include "sync/catalogue.h"
#include "sync/operator.h"

#define STREAMS SF_CHUNK_STREAMS
#define STEP_BYTES SF_CHUNK_STEP_BYTES
#include "kernels/templates/common/inputs.cl"
#include "kernels/templates/load/chunk.cl"

_Static_assert(sizeof(accumulator_t) <= sizeof(sf_accumulator), "the accumulator is too large");

static void fold_serial(const void *elements, uint64_t begin, uint64_t end, void *total) {
    accumulator_t running = identity();
    for (index_t index = begin; index < end; index++)
        running = combine(running, lift(((const element_t *)elements)[index], index));
    *(accumulator_t *)total = running;
}

SF_FOR_EACH_VECTOR_UNIT
static void fold_vector(const void *elements, uint64_t begin, uint64_t end, void *total) {
    *(accumulator_t *)total = fold_range(from_elements(elements, end), begin, end);
}

static void combine_into(void *left, const void *right) {
    *(accumulator_t *)left = combine(*(accumulator_t *)left, *(const accumulator_t *)right);
}

#define HOST_FOLDS                                                                                 \
    .type = ELEMENT_TYPE, .accumulator_bytes = sizeof(accumulator_t), .commutative = COMMUTATIVE,  \
    .fold_serial = fold_serial, .fold_vector = fold_vector, .combine = combine_into
