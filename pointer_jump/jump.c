// Plans of pointer jumping.
#include "pointer_jump/jump.h"

#include "pointer_jump/alone.h"
#include "pointer_jump/plan.h"
#include "pointer_jump/reference.h"

#include <stdlib.h>

sf_status sf_jump_resize(sf_jump_plan *plan, uint64_t count) {
    SF_TRY(sf_check_node_count(plan->task, count));
    plan->count = count;
    return SF_OK;
}

sf_status sf_jump_create(sf_device *device, sf_jump_task task, uint64_t count,
                         sf_jump_plan **plan) {
    *plan = NULL;
    sf_jump_plan *made = calloc(1, sizeof *made);
    if (!made)
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    made->task = task;
    sf_status status = sf_jump_resize(made, count);
    if (status == SF_OK)
        status = sf_engine_open(&made->engine, device, sf_jump_result_type(task));
    if (status == SF_OK)
        *plan = made;
    else
        sf_jump_destroy(made);
    return status;
}

void sf_jump_destroy(sf_jump_plan *plan) {
    if (!plan)
        return;
    sf_engine_close(&plan->engine);
    sf_buffer_free(&plan->room);
    free(plan);
}

const sf_jump_facts *sf_jump_describe(const sf_jump_plan *plan) { return &plan->engine.facts; }

sf_status sf_jump_poison(sf_jump_plan *plan) { return sf_poison_plan(&plan->engine.plan); }

void sf_jump_hurry(sf_jump_plan *plan, bool is_in_a_hurry) {
    plan->engine.is_in_a_hurry = is_in_a_hurry;
}

uint64_t sf_jump_held_bytes(const sf_jump_plan *plan) {
    uint64_t bytes = 0;
    for (const sf_plan_buffer *own = plan->engine.plan.buffers; own; own = own->next)
        bytes += own->buffer.bytes;
    return bytes;
}

static bool is_weighted(const sf_jump_plan *plan) { return sf_jump_has_weights(plan->task); }

// A parallel method only learns that something is wrong. The reference finds the node.
static sf_status diagnose(const sf_jump_plan *plan, const sf_job *job) {
    uint64_t value_bytes = plan->count * sf_type_bytes(plan->engine.type);
    int32_t *next = malloc(plan->count * sizeof *next);
    void *values = malloc(value_bytes); // the weights, which each result may overwrite
    sf_status status = next && values ? SF_OK : sf_fail(SF_NO_MEMORY, "out of host memory");
    if (status == SF_OK)
        status = sf_buffer_read(job->at[SF_AT_links], next, plan->count * sizeof *next);
    if (status == SF_OK && is_weighted(plan))
        status = sf_buffer_read(job->at[SF_AT_weights], values, value_bytes);
    if (status == SF_OK)
        status = sf_jump_reference(plan->task, next, values, plan->count, values);
    free(next);
    free(values);
    return status;
}

static sf_status run_method(sf_jump_plan *plan, sf_jump_method *method, const sf_job *job) {
    sf_engine *engine = &plan->engine;
    sf_clear_passes(&engine->plan); // which a failure may have left
    SF_TRY(method(engine, *job));
    if (plan->task != SF_I64_WEIGHTED_RANKS || method == sf_splitters || method == sf_jump_auto)
        return sf_engine_finish(engine);
    SF_TRY(sf_add_overflow_check(engine, job));
    return sf_count_faults(engine);
}

static bool holds(const sf_jump_plan *plan, const sf_buffer *buffer, sf_type type) {
    return buffer && buffer->device == plan->engine.plan.device && buffer->offset == 0 &&
           buffer->bytes >= plan->count * sf_type_bytes(type);
}

sf_status sf_jump_run_passes(sf_jump_plan *plan, const char *variant, const sf_buffer *next,
                             const sf_buffer *weights, const sf_buffer *results,
                             const sf_buffer *room) {
    sf_jump_facts *facts = &plan->engine.facts;
    SF_TRY(sf_jump_check(plan->engine.info, plan->task, variant));
    const sf_variant_row *row = sf_find_row(plan->task, variant);
    *facts = (sf_jump_facts){.method = row->about.name};
    if (plan->count == 0)
        return SF_OK;
    if (!row->method) {
        facts->jumps = plan->count;
        facts->scratch_bytes = plan->count * (1 + sizeof(int32_t));
        return sf_jump_reference(plan->task, next->handle, weights ? weights->handle : NULL,
                                 plan->count, results->handle);
    }

    sf_job job = sf_first_job(plan, next, weights, results);
    sf_buffer links_of_tour, ranks_of_tour;
    uint64_t tour_bytes = 2 * (plan->count + 1) * sizeof(u32);
    if (sf_jump_sums_subtrees(plan->task) && room && room->bytes >= 2 * tour_bytes) {
        char *start = room->handle;
        SF_TRY(sf_buffer_wrap(room->device, start, tour_bytes, &links_of_tour));
        SF_TRY(sf_buffer_wrap(room->device, start + tour_bytes, tour_bytes, &ranks_of_tour));
        job.at[SF_AT_order] = &links_of_tour;
        job.at[SF_AT_tags] = &ranks_of_tour;
        facts->scratch_bytes = 2 * tour_bytes;
    }
    sf_status status = run_method(plan, row->method, &job);
    // A path into a cycle looks like a forest.
    if (status == SF_INVALID || status == SF_UNSUPPORTED)
        SF_TRY(diagnose(plan, &job));
    if (status == SF_INVALID)
        return sf_fail(SF_DEVICE_ERROR, "%s claims that %s, but the input is sound", facts->method,
                       sf_last_error());
    return status;
}

sf_status sf_jump_run(sf_jump_plan *plan, const char *variant, const sf_buffer *next,
                      const sf_buffer *weights, const sf_buffer *results) {
    sf_engine *engine = &plan->engine;
    if (!holds(plan, next, SF_I32) || !holds(plan, results, engine->type) ||
        (is_weighted(plan) && !holds(plan, weights, engine->type)))
        return sf_fail(SF_INVALID, "a buffer is missing, too short, a slice or on another device");
    bool may_be_alone = plan->count && sf_may_be_alone(engine->info, variant);
    if (may_be_alone) {
        sf_lone_job job = {next->handle,
                           is_weighted(plan) ? weights->handle : NULL,
                           results->handle,
                           (u32)plan->count,
                           sf_mode_of(plan->task),
                           engine->plan.device,
                           &plan->room};
        const char *method = sf_solve_alone(plan->task, &job);
        engine->facts = (sf_jump_facts){method, 1, plan->count, plan->room.bytes};
        if (method)
            return SF_OK;
    }
    return sf_jump_run_passes(plan, variant, next, weights, results,
                              may_be_alone ? &plan->room : NULL);
}
