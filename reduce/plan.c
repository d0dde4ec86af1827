#include "reduce/plan.h"

#include "reduce/host.h"
#include "reduce/tuning.h"
#include "sync/pipeline.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct sf_plan {
    sf_device *device;
    const sf_operator *op;
    uint64_t count;
    sf_plan_facts facts;

    const sf_host_variant *host; // or else the pipeline runs
    sf_host_layout host_layout;
    sf_buffer host_totals;
    sf_pipeline pipeline;
};

static const sf_host_variant *host_variant_for(const sf_device_info *device, const char *name) {
    bool auto_on_host = !device->prelude && strcmp(name, "auto") == 0;
    return sf_host_variant_find(auto_on_host ? "threads" : name);
}

sf_status sf_plan_check(const sf_device_info *device, const sf_operator *op,
                        const sf_request *request) {
    const sf_host_variant *host = host_variant_for(device, request->name);
    sf_variant variant;
    if (!host)
        return sf_variant_resolve(device, op, request, &variant);
    if (device->prelude)
        return sf_fail(SF_UNSUPPORTED, "%s runs on the host, not on %s", host->name, device->id);
    if (request->group_size || request->lanes != SF_LANES_DEFAULT)
        return sf_fail(SF_UNSUPPORTED, "%s runs on the host, which has no groups or lanes",
                       host->name);
    if (host->float_sums_only && (!sf_type_is_float(op->type) || strcmp(op->name, "sum") != 0))
        return sf_fail(SF_UNSUPPORTED, "%s is for sums of type f32 or f64; nothing else rounds",
                       host->name);
    return SF_OK;
}

static sf_status prepare_host(sf_plan *plan) {
    const sf_host_layout *layout = &plan->host_layout;
    plan->host_layout = plan->host->lay_out(plan->op, plan->count);
    plan->facts = (sf_plan_facts){
        .groups = layout->tasks, .passes = 1, .depth = layout->depth, .bits_repeat = true};
    snprintf(plan->facts.stages, sizeof plan->facts.stages, "%s", plan->host->name);
    return sf_buffer_allocate(plan->device, layout->tasks * plan->op->accumulator_bytes,
                              SF_MEMORY_DEVICE, &plan->host_totals);
}

static sf_status prepare_device(sf_plan *plan, const sf_request *request) {
    sf_choice winner;
    bool is_tuned = sf_tuning_applies(sf_device_describe(plan->device), plan->op, request,
                                      plan->count, &winner);
    sf_request chosen = is_tuned ? sf_choice_request(&winner) : *request;
    SF_TRY(sf_pipeline_create(plan->device, plan->op, &chosen, plan->count, &plan->pipeline));
    const sf_variant *variant = &plan->pipeline.variant;
    const sf_layout *layout = &plan->pipeline.layout;
    plan->facts = (sf_plan_facts){.lanes = variant->lanes,
                                  .warp_width = variant->warp_width,
                                  .group_size = variant->group_size,
                                  .groups = layout->groups,
                                  .passes = layout->pass_count,
                                  .depth = layout->depth,
                                  .bits_repeat = sf_variant_bits_repeat(variant, plan->op),
                                  .is_tuned = is_tuned};
    sf_stages_name(variant->stages, plan->facts.stages);
    return SF_OK;
}

sf_status sf_plan_create(sf_device *device, const sf_operator *op, const sf_request *request,
                         uint64_t count, sf_plan **plan) {
    *plan = NULL;
    if (count > SF_MAX_ELEMENTS)
        return sf_fail(SF_INVALID, "%" PRIu64 " elements are more than the limit of 2^32", count);
    SF_TRY(sf_plan_check(sf_device_describe(device), op, request));
    if (count == 0 && op->needs_elements)
        return sf_fail(SF_INVALID, "an empty input has no %s", op->name);
    sf_plan *made = calloc(1, sizeof *made);
    if (!made)
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    made->device = device;
    made->op = op;
    made->count = count;
    made->host = host_variant_for(sf_device_describe(device), request->name);
    sf_status status = made->host ? prepare_host(made) : prepare_device(made, request);
    if (status == SF_OK)
        *plan = made;
    else
        sf_plan_destroy(made);
    return status;
}

void sf_plan_destroy(sf_plan *plan) {
    if (!plan)
        return;
    sf_buffer_free(&plan->host_totals);
    sf_pipeline_release(&plan->pipeline);
    free(plan);
}

const sf_plan_facts *sf_plan_describe(const sf_plan *plan) { return &plan->facts; }

sf_status sf_plan_run(sf_plan *plan, const sf_buffer *inputs, sf_accumulator *total) {
    size_t element_bytes = sf_type_bytes(plan->op->type);
    const sf_buffer *last = &inputs[plan->op->inputs - 1];
    for (const sf_buffer *input = inputs; input <= last; input++)
        if (input->device != plan->device || input->bytes < plan->count * element_bytes ||
            input->offset % element_bytes)
            return sf_fail(SF_INVALID, "the input is too short, misaligned or on another device");
    if (!plan->host)
        return sf_pipeline_run(&plan->pipeline, inputs, total);
    const void *addresses[] = {(char *)inputs->handle + inputs->offset,
                               (char *)last->handle + last->offset};
    SF_TRY(plan->host->run(plan->op, &plan->host_layout, addresses, plan->count,
                           plan->host_totals.handle));
    memcpy(total, plan->host_totals.handle, plan->op->accumulator_bytes);
    return SF_OK;
}

sf_status sf_plan_poison(sf_plan *plan) {
    return plan->host ? sf_buffer_fill(&plan->host_totals, SF_POISON)
                      : sf_pipeline_poison(&plan->pipeline);
}

void sf_plan_free_scratch(sf_plan *plan) { sf_pipeline_free_scratch(&plan->pipeline); }
