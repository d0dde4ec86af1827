// Turns the operator template included before this into the host functions of an sf_operator.
#pragma once

#include "kernels/runtime/team.h"

#ifdef TWO_INPUTS
#define INPUT_COUNT 2
#define INPUTS_TEXT "#define TWO_INPUTS 1\n"
#else
#define INPUT_COUNT 1
#define INPUTS_TEXT NULL
#endif

#include "reduce/per_type/host_lanes.h"

#define STREAMS 1
#include "kernels/templates/common/inputs.cl"
#include "kernels/templates/common/lane_totals.cl"

_Static_assert(sizeof(accumulator_t) <= sizeof(sf_accumulator), "the accumulator is too large");

static void fold_serial(const void *const inputs[], uint64_t begin, uint64_t end, void *total) {
    accumulator_t running = identity();
    for (index_t index = begin; index < end; index++)
        running = combine(running, fetch(from_elements(inputs[0], inputs[1], end), index));
    *(accumulator_t *)total = running;
}

#ifdef FOLD_RANGE // the operator has a way of its own
FUNCTION accumulator_t FOLD_RANGE(inputs_t inputs, index_t begin, index_t end);
#else
#define FOLD_RANGE fold_range

#define COMBINE_INTO_LANE(other)                                                                   \
    accumulator_t so_far = LANE_TOTAL;                                                             \
    SET_LANE_TOTAL(combine(so_far, other))

#define ADD_ELEMENT(is_inside, value, partner)                                                     \
    accumulator_t next = LIFT(inputs, value, partner, step + lane);                                \
    COMBINE_INTO_LANE((is_inside) ? next : identity())

#define TOTAL_OF(other_lane)                                                                       \
    ({                                                                                             \
        u32 other = (other_lane), lane = other;                                                    \
        accumulator_t found = LANE_TOTAL;                                                          \
        found;                                                                                     \
    })

FUNCTION accumulator_t fold_range(inputs_t inputs, index_t begin, index_t end) {
    const u32 stream = 0;
    DECLARE_LANE_TOTALS;
    EACH_LANE {
        SET_LANE_TOTAL(identity());
    }
    VISIT_RANGE(ADD_ELEMENT, inputs.elements, inputs.partners, begin, end);
    EACH_PAIR_OF_LANES {
        COMBINE_INTO_LANE(TOTAL_OF(lane + half));
    }
    return TOTAL_OF(0);
}
#endif

FUNCTION accumulator_t task_total(inputs_t inputs, index_t begin, index_t end) {
    RETURN_FOLDED(FOLD_RANGE, inputs, begin, end);
}

#ifndef VECTOR_UNITS
#define VECTOR_UNITS SF_FOR_EACH_VECTOR_UNIT
#endif
VECTOR_UNITS
static void fold_vector(const void *const inputs[], uint64_t begin, uint64_t end, void *total) {
    *(accumulator_t *)total = task_total(from_elements(inputs[0], inputs[1], end), begin, end);
}

static void combine_into(void *left, const void *right) {
    *(accumulator_t *)left = combine(*(accumulator_t *)left, *(const accumulator_t *)right);
}

#ifdef SCALAR
#define SCALAR_BYTES sizeof(SCALAR)
#else
#define SCALAR_BYTES 0
#endif

#define HOST_FOLDS                                                                                 \
    .type = ELEMENT_TYPE, .inputs = INPUT_COUNT, .element_bytes = sizeof(element_t),               \
    .accumulator_bytes = sizeof(accumulator_t), .scalar_bytes = SCALAR_BYTES,                      \
    .commutative = COMMUTATIVE, .rounds = ROUNDS, .fold_serial = fold_serial,                      \
    .fold_vector = fold_vector, .combine = combine_into
