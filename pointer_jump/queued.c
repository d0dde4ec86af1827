// Runs that are only queued. Their launches are the same whatever the links are.
#include "pointer_jump/plan.h"

#include <inttypes.h>

_Static_assert(sizeof(sf_outcome) == 2 * sizeof(u64) && SF_INVALID == 1, "as in jump/unwatched.cl");

static sf_status add_passes(sf_jump_plan *plan, sf_job job, const sf_buffer *outcome) {
    sf_engine *engine = &plan->engine;
    sf_clear_passes(&engine->plan);
    if (job.settings.count)
        SF_TRY((sf_jump_sums_subtrees(plan->task) ? sf_add_euler_tour : sf_add_auto)(engine, &job));
    job.at[SF_AT_results] = outcome;
    job.settings.outcome = outcome ? (u32)(outcome->offset / sizeof(sf_outcome)) : 0;
    SF_TRY(sf_engine_add(engine, SF_STEP_report_outcome, &job, NULL));
    engine->plan.passes[0].pass.resets = &engine->counters;
    return SF_OK;
}

sf_status sf_jump_prepare_queue(sf_jump_plan *plan) {
    plan->engine.capacity = plan->count;
    sf_jump_hurry(plan, true);
    SF_TRY(sf_jump_check(plan->engine.info, plan->task, "auto"));
    SF_TRY(add_passes(plan, sf_first_job(plan, NULL, NULL, NULL), NULL));
    return sf_allocate_plan(&plan->engine.plan);
}

sf_status sf_jump_enqueue(sf_jump_plan *plan, const sf_buffer *next, const sf_buffer *weights,
                          uint64_t count, const sf_buffer *results, const sf_buffer *outcome) {
    if (count > plan->engine.capacity)
        return sf_fail(SF_INVALID, "%" PRIu64 " nodes are more than the plan's capacity, %" PRIu64,
                       count, plan->engine.capacity);
    if (outcome->offset / sizeof(sf_outcome) > UINT32_MAX)
        return sf_fail(SF_INVALID, "the outcome's offset must be below 2^32");
    plan->count = count;
    SF_TRY(add_passes(plan, sf_first_job(plan, next, weights, results), outcome));
    return sf_engine_enqueue(&plan->engine);
}
