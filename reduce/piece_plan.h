// A plan reduces one piece, of up to 2^32 elements that are on its device, many times.
#pragma once

#include "reduce/long_sum.h"
#include "sync/variant.h"

typedef struct sf_piece_plan sf_piece_plan;

// What really runs.
typedef struct {
    char stages[SF_STAGES_NAME_BYTES];
    sf_lanes lanes;
    unsigned warp_width;
    unsigned group_size; // 0 on the host
    uint64_t groups;     // of the first pass; tasks on the host
    unsigned passes;
    uint64_t depth; // the longest chain of roundings; 0 for a correctly rounded result
    bool bits_repeat;
    bool is_tuned; // `auto` took it from a stored tuning
} sf_piece_plan_facts;

// What sf_piece_plan_create would say, short of compiling.
sf_status sf_piece_plan_check(const sf_device_info *device, const sf_operator *op,
                              const sf_request *request);

// The kernels that a plan for `count` elements would run. The caller frees the text.
sf_status sf_piece_plan_source(const sf_device_info *device, const sf_operator *op,
                               const sf_request *request, uint64_t count, char **source);

sf_status sf_piece_plan_create(sf_device *device, const sf_operator *op, const sf_request *request,
                               uint64_t count, sf_piece_plan **plan);
void sf_piece_plan_destroy(sf_piece_plan *plan);
const sf_piece_plan_facts *sf_piece_plan_describe(const sf_piece_plan *plan);

// For the runs that follow, to no more than it was made for. It neither compiles nor allocates.
sf_status sf_piece_plan_resize(sf_piece_plan *plan, uint64_t count);

// `inputs` has as many as the operator takes, on the plan's device. The operator's `finish` makes a
// value of `total`.
sf_status sf_piece_plan_run(sf_piece_plan *plan, const sf_buffer *inputs, sf_accumulator *total);

// What a finished result takes on the device.
static inline size_t sf_outcome_bytes(const sf_operator *op) {
    return op->combine ? sizeof(sf_outcome) : op->accumulator_bytes;
}

// The two halves of a run. The first does not wait. Given an `outcome`, a plan whose request
// `finishes` leaves the result there, and it is not collected.
sf_status sf_piece_plan_enqueue(sf_piece_plan *plan, const sf_buffer *inputs,
                                const sf_buffer *outcome);
sf_status sf_piece_plan_collect(sf_piece_plan *plan, sf_accumulator *total);

// The latest run's sum before it was rounded; NULL if the variant has no more than `total`.
const sf_long_sum *sf_piece_plan_exact_sum(const sf_piece_plan *plan);

// Fills outputs and scratch with poison, so that a slot which nobody writes shows in the result.
sf_status sf_piece_plan_poison(sf_piece_plan *plan);

// The next run allocates it again.
void sf_piece_plan_free_scratch(sf_piece_plan *plan);
