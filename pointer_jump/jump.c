// The variants of pointer jumping, and plans.
#include "pointer_jump/jump.h"

#include "pointer_jump/plan.h"
#include "pointer_jump/reference.h"
#include "sync/hazards.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    UNWEIGHTED = 1 << SF_RANKS | 1 << SF_ROOTS,
    IN_INTEGERS = UNWEIGHTED | 1 << SF_I64_WEIGHTED_RANKS
};

typedef struct {
    sf_jump_lesson about;
    sf_jump_method *method; // NULL for the reference, on the host
    sf_steps steps;         // one of each template that it uses
    unsigned only_tasks;    // 0 for all
    const char *why_only;
} variant_row;

static const variant_row variants[] = {
    {{"wyllie", "every node jumps in every round; a launch per round, with two buffers", false},
     sf_wyllie,
     .steps = SF_WITH(jump_once)},
    {{"wyllie-async", "jumps in place on packed pairs, with no waiting inside a launch", false},
     sf_wyllie_in_place,
     SF_WITH(jump_in_place),
     UNWEIGHTED,
     "a link and a 64-bit weight do not fit into one word"},
    {{"wyllie-grid", "all rounds in one launch, with a barrier across the grid", false},
     sf_wyllie_in_one_launch,
     .steps = SF_WITH(jump_to_the_end)},
    {{"wyllie-local", "jumps inside a work-group first, and across groups after", false},
     sf_wyllie_tiles_first,
     .steps = SF_WITH(jump_in_tiles) | SF_WITH(jump_once)},
    {{"sublists", "walks between splitters, then ranks the list of those sublists; lists only",
      false},
     sf_sublists,
     SF_WITH(survey) | SF_WITH(walk_sublists) | SF_WITH(jump_once),
     IN_INTEGERS,
     "it subtracts partial sums, which loses floating-point digits"},
    {{"random-mate", "coins choose nodes to drop out, which come back in reverse", false},
     sf_random_mate,
     .steps = SF_WITH(drop_out)},
    {{"claims", "walks between splitters that may meet, so any forest; the host never waits",
      false},
     sf_claims,
     SF_WITH(claim_nodes),
     UNWEIGHTED,
     "a claim and a 64-bit weight do not fit into one word"},
    {{"splitters", "all walk to the nearest splitter, which a CPU does once per path; any weights", false},
     sf_splitters,
     .steps = SF_WITH(link_splitters)},
    {{"auto", "claims on a GPU, and splitters on a CPU or with weights", false},
     sf_jump_auto,
     .steps = SF_WITH(jump_once) | SF_WITH(claim_nodes) | SF_WITH(link_splitters)},
    {.about = {"serial", "follows each path once, on one core", true}},
    {{SF_UNSAFE "unpaired-jump", "jumps in place, with the link and the value in two words", false},
     sf_wyllie_unpaired,
     .steps = SF_WITH(jump_unpaired)},
};

sf_type sf_jump_result_type(sf_jump_task task) {
    static const sf_type types[] = {SF_I32, SF_I32, SF_I64, SF_F64};
    return types[task];
}

const sf_jump_lesson *sf_jump_variant_at(size_t position) {
    return position < SF_COUNT(variants) ? &variants[position].about : NULL;
}

static const variant_row *find_variant(const char *name) {
    for (size_t i = 0; i < SF_COUNT(variants); i++)
        if (strcmp(variants[i].about.name, name) == 0)
            return &variants[i];
    sf_set_error("unknown variant '%s'; `syncfold variants --op rank` lists them", name);
    return NULL;
}

const sf_jump_lesson *sf_jump_variant_find(const char *name) {
    const variant_row *row = find_variant(name);
    return row ? &row->about : NULL;
}

sf_status sf_jump_check(const sf_device_info *device, sf_jump_task task, const char *variant) {
    const variant_row *row = find_variant(variant);
    if (!row)
        return SF_INVALID;
    if (!row->method && device->prelude)
        return sf_fail(SF_UNSUPPORTED, "%s runs on the host, not on %s", variant, device->id);
    if (row->steps & (SF_WITH(jump_to_the_end) | SF_WITH(jump_in_tiles) | SF_WITH(jump_unpaired)) &&
        !device->prelude)
        return sf_fail(SF_UNSUPPORTED, "%s needs work-groups, which the host lacks", variant);
    if (row->steps & SF_WITH(jump_to_the_end) && !(device->features & SF_FEATURE_DEVICE_FENCE))
        return sf_fail(SF_UNSUPPORTED,
                       "%s needs a memory fence that reaches other groups, which %s lacks", variant,
                       device->id);
    if (device->most_rounds && (row->method == sf_sublists || row->method == sf_claims || row->method == sf_splitters ||
                                row->steps & SF_WITH(jump_to_the_end)))
        return sf_fail_on_rounds(device, variant);
    if (row->only_tasks && !(row->only_tasks & 1U << task))
        return sf_fail(SF_UNSUPPORTED, "%s cannot take these weights: %s", variant, row->why_only);
    if (row->method == sf_claims && !sf_can_claim(device, SF_I32))
        return sf_fail(SF_UNSUPPORTED, "%s needs 64-bit atomics, which %s lacks", variant,
                       device->id);
    if (task == SF_F64_WEIGHTED_RANKS && !(device->features & SF_FEATURE_F64))
        return sf_fail(SF_UNSUPPORTED, "%s has no f64 arithmetic", device->id);
    return SF_OK;
}

sf_status sf_jump_source(const sf_device_info *device, sf_jump_task task, const char *variant,
                         char **source) {
    const variant_row *row = find_variant(variant);
    if (!row)
        return SF_INVALID;
    if (row->about.on_host || !device->prelude)
        return sf_fail(SF_INVALID, "%s is host code here, so it has no kernel source", variant);
    SF_TRY(sf_jump_check(device, task, variant));
    sf_steps steps = row->steps;
    if (device->is_cpu && steps & SF_WITH(link_splitters))
        steps |= SF_WITH(walk_trunks) | SF_WITH(sweep_nodes);
    return sf_engine_source(device, sf_jump_result_type(task), steps, source);
}

sf_status sf_jump_resize(sf_jump_plan *plan, uint64_t count) {
    if (count > SF_MAX_NODES)
        return sf_fail(SF_INVALID, "%" PRIu64 " nodes are more than the limit of 2^30", count);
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
    if (plan)
        sf_engine_close(&plan->engine);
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

sf_status sf_jump_run(sf_jump_plan *plan, const char *variant, const sf_buffer *next,
                      const sf_buffer *weights, const sf_buffer *results) {
    sf_jump_facts *facts = &plan->engine.facts;
    SF_TRY(sf_jump_check(plan->engine.info, plan->task, variant));
    const variant_row *row = find_variant(variant);
    *facts = (sf_jump_facts){.method = row->about.name};
    if (!holds(plan, next, SF_I32) || !holds(plan, results, plan->engine.type) ||
        (is_weighted(plan) && !holds(plan, weights, plan->engine.type)))
        return sf_fail(SF_INVALID, "a buffer is missing, too short, a slice or on another device");
    if (plan->count == 0)
        return SF_OK;
    if (!row->method) {
        facts->jumps = plan->count;
        facts->scratch_bytes = plan->count * (1 + sizeof(int32_t));
        return sf_jump_reference(plan->task, next->handle, weights ? weights->handle : NULL,
                                 plan->count, results->handle);
    }

    sf_job job = sf_first_job(plan, next, weights, results);
    sf_status status = run_method(plan, row->method, &job);
    // A path into a cycle looks like a forest.
    if (status == SF_INVALID || status == SF_UNSUPPORTED)
        SF_TRY(diagnose(plan, &job));
    if (status == SF_INVALID)
        return sf_fail(SF_DEVICE_ERROR, "%s claims that %s, but the input is sound", facts->method,
                       sf_last_error());
    return status;
}
