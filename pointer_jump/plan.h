// What the files that run a plan share.
#pragma once

#include "pointer_jump/methods.h"

struct sf_jump_plan {
    sf_jump_task task;
    uint64_t count;
    sf_engine engine;
};

static inline u32 sf_mode_of(sf_jump_task task) {
    return sf_jump_has_weights(task) ? ADD_WEIGHTS : task == SF_ROOTS ? FIND_ROOTS : COUNT_STEPS;
}

static inline sf_job sf_first_job(const sf_jump_plan *plan, const sf_buffer *next,
                                  const sf_buffer *weights, const sf_buffer *results) {
    return (sf_job){.at = {[SF_AT_links] = next,
                           [SF_AT_weights] = sf_jump_has_weights(plan->task) ? weights : NULL,
                           [SF_AT_results] = results},
                    .settings = {.count = (u32)plan->count, .mode = sf_mode_of(plan->task)}};
}
