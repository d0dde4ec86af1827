#include "reduce/piece_plan.h"

#include "reduce/exact_device.h"
#include "reduce/exact_host.h"
#include "reduce/method.h"
#include "sync/compose.h"
#include "sync/pipeline.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct sf_piece_plan {
    sf_device *device;
    const sf_operator *op;
    uint64_t capacity;
    uint64_t count;
    sf_method method;
    sf_piece_plan_facts facts;

    // Which of these serve depends on the method.
    sf_pipeline pipeline;
    sf_host_layout host_layout;
    sf_buffer host_totals;
    sf_exact_device exact_kernels;
    sf_long_sum exact_sum;
};

sf_status sf_piece_plan_check(const sf_device_info *device, const sf_operator *op,
                              const sf_request *request) {
    return sf_method_choose(device, op, request, 0, &(sf_method){0});
}

sf_status sf_piece_plan_source(const sf_device_info *device, const sf_operator *op,
                               const sf_request *request, uint64_t count, char **source) {
    sf_method method;
    sf_variant variant;
    SF_TRY(sf_method_choose(device, op, request, count, &method));
    if (method.kind == SF_EXACTLY)
        return sf_exact_device_source(device, op, request->group_size, source);
    SF_TRY(sf_variant_resolve(device, method.op, &method.request, &variant));
    return sf_compose_variant(device, method.op, &variant, source);
}

static void lay_out_on_host(sf_piece_plan *plan) {
    const sf_host_layout *layout = &plan->host_layout;
    plan->host_layout = plan->method.host->lay_out(plan->method.op, plan->count);
    plan->facts = (sf_piece_plan_facts){
        .groups = layout->tasks, .passes = 1, .depth = layout->depth, .bits_repeat = true};
    snprintf(plan->facts.stages, sizeof plan->facts.stages, "%s", plan->method.host->name);
}

static void lay_out_kernels(sf_piece_plan *plan) {
    const sf_variant *variant = &plan->pipeline.variant;
    const sf_layout *layout = &plan->pipeline.layout;
    sf_pipeline_resize(&plan->pipeline, plan->count);
    plan->facts = (sf_piece_plan_facts){.lanes = variant->lanes,
                                        .warp_width = variant->warp_width,
                                        .group_size = variant->group_size,
                                        .groups = layout->groups,
                                        .passes = layout->pass_count,
                                        .depth = layout->depth,
                                        .bits_repeat = sf_variant_bits_repeat(variant, plan->op),
                                        .is_tuned = plan->method.is_tuned};
    sf_stages_name(variant->stages, plan->facts.stages);
}

static void lay_out(sf_piece_plan *plan) {
    sf_exact_device *kernels = &plan->exact_kernels;
    if (plan->method.kind == SF_BY_KERNELS) {
        lay_out_kernels(plan);
    } else if (plan->method.kind == SF_ON_HOST) {
        lay_out_on_host(plan);
    } else {
        kernels->count = plan->count;
        plan->facts = (sf_piece_plan_facts){
            "exact", .group_size = kernels->group_size, .groups = kernels->groups,
            .passes = kernels->passes ? kernels->passes : 1, .bits_repeat = true};
    }
    // A compensated sum rounds once, but the sum of what it lost has errors of the second order.
    double depth = (double)plan->facts.depth;
    if (plan->method.is_compensated)
        plan->facts.depth = 2 + (uint64_t)(2 * depth * depth *
                                           (plan->op->type == SF_F32 ? FLT_EPSILON : DBL_EPSILON));
}

static sf_status prepare(sf_piece_plan *plan, const sf_request *request) {
    const sf_method *method = &plan->method;
    SF_TRY(sf_method_choose(sf_device_describe(plan->device), plan->op, request, plan->count,
                            &plan->method));
    if (plan->count == 0 && plan->op->needs_elements)
        return sf_fail(SF_INVALID, "an empty input has no %s", plan->op->name);
    if (method->kind == SF_BY_KERNELS)
        SF_TRY(sf_pipeline_create(plan->device, method->op, &method->request, plan->count,
                                  &plan->pipeline));
    if (method->kind == SF_EXACTLY && !method->host)
        SF_TRY(sf_exact_device_create(plan->device, plan->op, plan->count, request->group_size,
                                      &plan->exact_kernels));
    lay_out(plan);
    if (method->kind != SF_ON_HOST)
        return SF_OK;
    return sf_buffer_allocate(plan->device, plan->host_layout.tasks * method->op->accumulator_bytes,
                              SF_MEMORY_DEVICE, &plan->host_totals);
}

sf_status sf_piece_plan_create(sf_device *device, const sf_operator *op, const sf_request *request,
                               uint64_t count, sf_piece_plan **plan) {
    *plan = NULL;
    if (count > SF_MAX_ELEMENTS)
        return sf_fail(SF_INVALID, "%" PRIu64 " elements are more than the limit of a piece, 2^32",
                       count);
    sf_piece_plan *made = calloc(1, sizeof *made);
    if (!made)
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    made->device = device;
    made->op = op;
    made->count = made->capacity = count;
    sf_status status = prepare(made, request);
    if (status == SF_OK)
        *plan = made;
    else
        sf_piece_plan_destroy(made);
    return status;
}

void sf_piece_plan_destroy(sf_piece_plan *plan) {
    if (!plan)
        return;
    sf_buffer_free(&plan->host_totals);
    sf_pipeline_release(&plan->pipeline);
    sf_exact_device_release(&plan->exact_kernels);
    free(plan);
}

const sf_piece_plan_facts *sf_piece_plan_describe(const sf_piece_plan *plan) {
    return &plan->facts;
}

sf_status sf_piece_plan_resize(sf_piece_plan *plan, uint64_t count) {
    if (count > plan->capacity || (count == 0 && plan->op->needs_elements))
        return sf_fail(SF_INVALID, "the plan does not take %" PRIu64 " elements", count);
    if (count != plan->count) {
        plan->count = count;
        lay_out(plan);
    }
    return SF_OK;
}

static void store_real(sf_type type, double real, sf_accumulator *total) {
    if (type == SF_F32)
        memcpy(total, &(float){(float)real}, sizeof(float));
    else
        memcpy(total, &real, sizeof real);
}

static const void *address_of(const sf_buffer *buffer) {
    return (const char *)buffer->handle + buffer->offset;
}

static sf_status run_method(sf_piece_plan *plan, const sf_buffer *inputs, sf_accumulator *total) {
    const sf_method *method = &plan->method;
    if (method->kind == SF_BY_KERNELS) {
        SF_TRY(sf_pipeline_launch(&plan->pipeline, inputs));
        return sf_pipeline_collect(&plan->pipeline, total);
    }
    if (!method->host)
        return sf_exact_device_run(&plan->exact_kernels, inputs, &plan->exact_sum);
    const void *addresses[] = {address_of(inputs), address_of(&inputs[plan->op->inputs - 1])};
    if (method->kind == SF_EXACTLY) {
        sf_exact_on_host(plan->op, addresses, plan->count, &plan->exact_sum);
        return SF_OK;
    }
    method->host->run(method->op, &plan->host_layout, addresses, plan->count,
                      plan->host_totals.handle);
    memcpy(total, plan->host_totals.handle, method->op->accumulator_bytes);
    return SF_OK;
}

sf_status sf_piece_plan_run(sf_piece_plan *plan, const sf_buffer *inputs, sf_accumulator *total) {
    const sf_operator *op = plan->method.op;
    const sf_buffer *last = &inputs[op->inputs - 1];
    for (const sf_buffer *input = inputs; input <= last; input++)
        if (input->device != plan->device || input->bytes < plan->count * op->element_bytes ||
            input->offset % op->element_bytes)
            return sf_fail(SF_INVALID, "the input is too short, misaligned or on another device");
    if (!sf_piece_plan_exact_sum(plan))
        return run_method(plan, inputs, total);
    plan->exact_sum = (sf_long_sum){0};
    SF_TRY(run_method(plan, inputs, total));
    if (plan->method.parts)
        plan->method.parts->join(total, plan->facts.depth, &plan->exact_sum);
    store_real(op->type, sf_long_sum_round(&plan->exact_sum, op->type), total);
    return SF_OK;
}

const sf_long_sum *sf_piece_plan_exact_sum(const sf_piece_plan *plan) {
    return plan->method.kind == SF_EXACTLY || plan->method.parts ? &plan->exact_sum : NULL;
}

// A buffer that the method does not use is empty.
sf_status sf_piece_plan_poison(sf_piece_plan *plan) {
    SF_TRY(sf_buffer_fill(&plan->host_totals, SF_POISON));
    SF_TRY(sf_exact_device_poison(&plan->exact_kernels));
    return sf_pipeline_poison(&plan->pipeline);
}

void sf_piece_plan_free_scratch(sf_piece_plan *plan) { sf_pipeline_free_scratch(&plan->pipeline); }
