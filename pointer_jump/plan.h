// What the files that run a plan share.
#pragma once

#include "pointer_jump/methods.h"

struct sf_jump_plan {
    sf_jump_task task;
    uint64_t count;
    sf_engine engine;
};

static inline sf_job sf_first_job(const sf_jump_plan *plan, const sf_buffer *next,
                                  const sf_buffer *weights, const sf_buffer *results) {
    static const u32 modes[] = {COUNT_STEPS, FIND_ROOTS, ADD_WEIGHTS, ADD_WEIGHTS};
    return (sf_job){.at = {[SF_AT_links] = next,
                           [SF_AT_weights] = sf_jump_has_weights(plan->task) ? weights : NULL,
                           [SF_AT_results] = results},
                    .settings = {.count = (u32)plan->count, .mode = modes[plan->task]}};
}
