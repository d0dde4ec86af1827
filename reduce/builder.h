// What a way to reduce has to provide: the functions that build its plan, and read its results.
#pragma once

#include "reduce/method.h"
#include "reduce/piece_plan.h"
#include "sync/executor.h"
#include "sync/schedule.h"

struct sf_piece_plan {
    sf_device_plan work;
    const sf_operator *op; // as it was asked for
    sf_method method;
    uint64_t capacity;
    uint64_t count;
    sf_buffer inputs[SF_MAX_INPUTS]; // the first twice if the operator takes one
    sf_buffer outcome;               // where the device finishes the result, if it does

    // The builder's to fill in.
    sf_plan_buffer scratch[SF_SCRATCH_BUFFERS];
    sf_plan_buffer counters;
    sf_plan_buffer results;
    sf_plan_buffer unfinished; // in their place, on the way to an outcome
    uint64_t result_slots;     // accumulators, if that is what the results are; else 0
    bool may_give_up;          // so a word after them says whether it did
    const sf_kernel *kernel;   // that reads the elements; NULL on the host
    const sf_kernel *finisher; // `finish_total`, if the request was for one
    sf_piece_plan_facts facts;
    sf_long_sum exact_sum;
    max_align_t state[]; // its own, as zeros at first
};

struct sf_builder {
    size_t state_bytes;
    sf_status (*check)(const sf_device_info *device, const sf_method *method);
    // These two are NULL on the host. If a kernel takes only smaller groups than it was written
    // for, `compile` lowers the limit, and is then called again.
    sf_status (*source)(const sf_device_info *device, const sf_method *method, char **source);
    sf_status (*compile)(sf_piece_plan *plan, sf_device_info *limits);
    // Adds the buffers and passes for the plan's count and inputs, and states the facts. A shorter
    // input must not need more of them.
    sf_status (*build)(sf_piece_plan *plan);
    // Makes the exact sum of results that are no accumulators. NULL if they are.
    void (*add_up)(sf_piece_plan *plan);
};

extern const sf_builder sf_staged_builder, sf_exact_builder, sf_serial_builder, sf_threads_builder,
    sf_exact_host_builder;

// Puts the five INPUT_PARAMETERS of a kernel first in a launch. `room` must last until the pass is
// added. Returns where the next argument goes.
sf_argument *sf_pass_inputs(const sf_piece_plan *plan, uint64_t room[SF_MAX_INPUTS],
                            sf_launch *launch);

// Where the passes are to leave their results, of `bytes` in all.
const sf_buffer *sf_need_results(sf_piece_plan *plan, uint64_t bytes, sf_memory memory);

// The outcome's place in its buffer; all ones if there is none.
uint64_t sf_outcome_index(const sf_piece_plan *plan);

// Adds the launch of the finisher, for `count` sets of results, if there is an outcome to leave.
sf_status sf_add_finish(sf_piece_plan *plan, uint64_t count, unsigned group_size);

// The `add_up` of a plan whose results are columns of the exact sum's slots.
void sf_add_up_columns(sf_piece_plan *plan);

// Another plan by the same method, which must not outlive this one.
sf_status sf_piece_plan_like(const sf_piece_plan *plan, uint64_t count, sf_piece_plan **like);
