#include "sync/pipeline.h"

#include "sync/compose.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Up to this, results go straight to memory that the host can read.
enum { SMALL_RESULT_BYTES = 64 << 10 };

static sf_status find_kernels(sf_pipeline *pipeline, const char *source, uint64_t count) {
    const sf_variant *variant = &pipeline->variant;
    const sf_schedule *schedule = variant->stages[SF_GRID]->schedule;
    const sf_kernel *first;
    SF_TRY(sf_kernel_get(pipeline->device, source, schedule->first_kernel, variant->work_items,
                         &first));
    sf_grid_rule rule = {variant, sf_type_bytes(pipeline->op->type),
                         first->resident_groups ? first->resident_groups : 1};
    pipeline->layout = (sf_layout){0};
    schedule->lay_out(&rule, count, &pipeline->layout);
    for (unsigned i = 0; i < pipeline->layout.pass_count; i++)
        SF_TRY(sf_kernel_get(pipeline->device, source, pipeline->layout.passes[i].kernel_name,
                             variant->work_items, &pipeline->kernels[i]));
    return SF_OK;
}

static sf_status compile(sf_pipeline *pipeline, const sf_device_info *limits,
                         const sf_request *request, uint64_t count) {
    char *source;
    SF_TRY(sf_variant_resolve(limits, pipeline->op, request, &pipeline->variant));
    SF_TRY(sf_compose_variant(limits, pipeline->op, &pipeline->variant, &source));
    sf_status status = find_kernels(pipeline, source, count);
    free(source);
    return status;
}

static unsigned kernels_group_limit(const sf_pipeline *pipeline) {
    unsigned limit = pipeline->variant.work_items;
    for (unsigned i = 0; i < pipeline->layout.pass_count; i++)
        if (pipeline->kernels[i]->max_group_size < limit)
            limit = pipeline->kernels[i]->max_group_size;
    return limit;
}

static sf_status check_launchable(const sf_pipeline *pipeline, const sf_device_info *device) {
    const sf_variant *variant = &pipeline->variant;
    uint64_t groups = pipeline->layout.passes[0].groups;
    if (groups > device->max_groups || groups * variant->work_items > device->max_threads)
        return sf_fail(SF_UNSUPPORTED, "%" PRIu64 " groups of %u are more than %s can launch",
                       groups, variant->work_items, device->id);
    for (unsigned i = 0; i < pipeline->layout.pass_count; i++) {
        unsigned width = pipeline->kernels[i]->warp_width;
        if (variant->lanes == SF_LANES_SUBGROUP && width && width != variant->warp_width)
            return sf_fail(SF_UNSUPPORTED, "%s compiled it for sub-groups of %u, not %u",
                           device->id, width, variant->warp_width);
    }
    return SF_OK;
}

static sf_status allocate_scratch(sf_pipeline *pipeline) {
    for (int i = 0; i < SF_SCRATCH_BUFFERS; i++) {
        uint64_t bytes = pipeline->layout.scratch_slots[i] * pipeline->op->accumulator_bytes;
        if (bytes && !pipeline->scratch[i].handle)
            SF_TRY(sf_buffer_allocate(pipeline->device, bytes, SF_MEMORY_DEVICE,
                                      &pipeline->scratch[i]));
    }
    return SF_OK;
}

static sf_status allocate(sf_pipeline *pipeline) {
    uint64_t bytes = pipeline->layout.result_slots * pipeline->op->accumulator_bytes;
    pipeline->host_results = malloc(bytes);
    if (!pipeline->host_results)
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    SF_TRY(sf_buffer_allocate(pipeline->device, bytes,
                              bytes <= SMALL_RESULT_BYTES ? SF_MEMORY_RESULT : SF_MEMORY_DEVICE,
                              &pipeline->result));
    if (pipeline->layout.needs_counter) {
        SF_TRY(sf_buffer_allocate(pipeline->device, sizeof(uint32_t), SF_MEMORY_DEVICE,
                                  &pipeline->counter));
        SF_TRY(sf_buffer_fill(&pipeline->counter, 0));
    }
    return allocate_scratch(pipeline);
}

sf_status sf_pipeline_create(sf_device *device, const sf_operator *op, const sf_request *request,
                             uint64_t count, sf_pipeline *pipeline) {
    *pipeline = (sf_pipeline){.device = device, .op = op};
    // A kernel may take smaller groups than its device, and only the compiler knows. A default
    // group size then shrinks; one that was asked for is refused.
    sf_device_info limits = *sf_device_describe(device);
    do {
        SF_TRY(compile(pipeline, &limits, request, count));
        limits.max_group_size = kernels_group_limit(pipeline);
    } while (limits.max_group_size < pipeline->variant.work_items);
    SF_TRY(check_launchable(pipeline, &limits));
    return allocate(pipeline);
}

void sf_pipeline_free_scratch(sf_pipeline *pipeline) {
    for (int i = 0; i < SF_SCRATCH_BUFFERS; i++)
        sf_buffer_free(&pipeline->scratch[i]);
}

void sf_pipeline_release(sf_pipeline *pipeline) {
    sf_pipeline_free_scratch(pipeline);
    sf_buffer_free(&pipeline->result);
    sf_buffer_free(&pipeline->counter);
    free(pipeline->host_results);
}

sf_status sf_pipeline_poison(sf_pipeline *pipeline) {
    for (int i = 0; i < SF_SCRATCH_BUFFERS; i++)
        SF_TRY(sf_buffer_fill(&pipeline->scratch[i], SF_POISON));
    return sf_buffer_fill(&pipeline->result, SF_POISON);
}

static sf_status launch_pass(sf_pipeline *pipeline, unsigned index, const sf_buffer *input) {
    const sf_buffer *places[] = {[SF_INPUT] = input,
                                 [SF_SCRATCH_0] = &pipeline->scratch[0],
                                 [SF_SCRATCH_1] = &pipeline->scratch[1],
                                 [SF_RESULT] = &pipeline->result,
                                 [SF_COUNTER] = &pipeline->counter};
    const sf_pass *pass = &pipeline->layout.passes[index];
    uint64_t offset = places[pass->source]->offset / sf_type_bytes(pipeline->op->type);
    sf_launch launch = {.kernel = pipeline->kernels[index],
                        .groups = {pass->groups, 1},
                        .group_size = {pipeline->variant.work_items, 1},
                        .arguments = {SF_BUFFER_ARGUMENT(places[pass->source]),
                                      SF_VALUE_ARGUMENT(offset), SF_VALUE_ARGUMENT(pass->count),
                                      SF_BUFFER_ARGUMENT(places[pass->target])}};
    for (size_t i = 0; i < SF_COUNT(pass->extra) && pass->extra[i] != SF_INPUT; i++)
        launch.arguments[4 + i] = SF_BUFFER_ARGUMENT(places[pass->extra[i]]);
    return sf_device_launch(pipeline->device, &launch);
}

sf_status sf_pipeline_run(sf_pipeline *pipeline, const sf_buffer *input, sf_accumulator *total) {
    SF_TRY(allocate_scratch(pipeline));
    for (unsigned i = 0; i < pipeline->layout.pass_count; i++)
        SF_TRY(launch_pass(pipeline, i, input));
    SF_TRY(sf_buffer_read(&pipeline->result, pipeline->host_results, pipeline->result.bytes));
    sf_combine_tree(pipeline->op, pipeline->host_results, pipeline->layout.result_slots);
    memcpy(total, pipeline->host_results, pipeline->op->accumulator_bytes);
    return SF_OK;
}
