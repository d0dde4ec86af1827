// A plan reduces inputs of one length with one variant, on the host or a device, many times.
#pragma once

#include "sync/variant.h"

typedef struct sf_plan sf_plan;

// What really runs.
typedef struct {
    char stages[SF_STAGES_NAME_BYTES];
    sf_lanes lanes;
    unsigned warp_width;
    unsigned group_size; // 0 on the host
    uint64_t groups;     // of the first pass; tasks on the host
    unsigned passes;
    uint64_t depth; // the longest chain of `combine`, which bounds the rounding error
    bool bits_repeat;
    bool is_tuned; // `auto` took it from a stored tuning
} sf_plan_facts;

// What sf_plan_create would say, short of compiling.
sf_status sf_plan_check(const sf_device_info *device, const sf_operator *op,
                        const sf_request *request);

sf_status sf_plan_create(sf_device *device, const sf_operator *op, const sf_request *request,
                         uint64_t count, sf_plan **plan);
void sf_plan_destroy(sf_plan *plan);
const sf_plan_facts *sf_plan_describe(const sf_plan *plan);

// `inputs` has as many as the operator takes, on the plan's device. The operator's `finish` makes a
// value of `total`.
sf_status sf_plan_run(sf_plan *plan, const sf_buffer *inputs, sf_accumulator *total);

// Fills outputs and scratch with poison, so that a slot which nobody writes shows in the result.
sf_status sf_plan_poison(sf_plan *plan);

// The next run allocates it again.
void sf_plan_free_scratch(sf_plan *plan);
