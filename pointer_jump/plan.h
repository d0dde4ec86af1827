// What the files that run a plan share.
#pragma once

#include "pointer_jump/methods.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    sf_jump_lesson about;
    sf_jump_method *method; // NULL for the reference, on the host
    sf_steps steps;         // one of each template that it uses
    unsigned only_tasks;    // 0 for all
    const char *why_only;
} sf_variant_row;

// NULL for an unknown name.
const sf_variant_row *sf_find_row(sf_jump_task task, const char *name);

// Like sf_jump_run, but on the host `auto` does not try to do without the plan. `room` is what
// such a try has left, or NULL. The results may be at its start.
sf_status sf_jump_run_passes(sf_jump_plan *plan, const char *variant, const sf_buffer *next,
                             const sf_buffer *weights, const sf_buffer *results,
                             const sf_buffer *room);

static inline bool sf_may_be_alone(const sf_device_info *device, const char *variant) {
    return !device->prelude && strcmp(variant, "auto") == 0;
}

static inline sf_status sf_check_node_count(sf_jump_task task, uint64_t count) {
    uint64_t most = sf_jump_sums_subtrees(task) ? SF_MAX_SUBTREE_NODES : SF_MAX_NODES;
    return count <= most ? SF_OK
                         : sf_fail(SF_INVALID, "%" PRIu64 " nodes are more than the limit of 2^%u",
                                   count, sf_tree_depth(most));
}

struct sf_jump_plan {
    sf_jump_task task;
    uint64_t count;
    sf_engine engine;
    sf_buffer room; // for a lone job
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
