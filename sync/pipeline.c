#include "sync/pipeline.h"

#include "sync/compose.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Up to this, results go straight to memory that the host can read.
enum { SMALL_RESULT_BYTES = 64 << 10 };

static const sf_schedule *schedule_of(const sf_pipeline *pipeline) {
    return pipeline->variant.stages[SF_GRID]->schedule;
}

static void discard_recording(sf_pipeline *pipeline) {
    sf_device_discard(pipeline->device, pipeline->recording);
    pipeline->recording = NULL;
}

void sf_pipeline_resize(sf_pipeline *pipeline, uint64_t count) {
    sf_grid_rule rule = {&pipeline->variant, pipeline->op->element_bytes,
                         pipeline->resident_groups};
    discard_recording(pipeline);
    pipeline->layout = (sf_layout){0};
    schedule_of(pipeline)->lay_out(&rule, count, &pipeline->layout);
}

static sf_status find_kernels(sf_pipeline *pipeline, const char *source, uint64_t count) {
    const sf_variant *variant = &pipeline->variant;
    const sf_schedule *schedule = variant->stages[SF_GRID]->schedule;
    const sf_kernel *first;
    SF_TRY(sf_kernel_get(pipeline->device, source, schedule->main_kernel, variant->work_items,
                         &first));
    pipeline->resident_groups = first->resident_groups ? first->resident_groups : 1;
    sf_pipeline_resize(pipeline, count);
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
    uint64_t groups = pipeline->layout.groups;
    if (groups > device->max_groups || groups * variant->work_items > device->max_threads)
        return sf_fail(SF_UNSUPPORTED, "%" PRIu64 " groups of %u are more than %s can launch",
                       groups, variant->work_items, device->id);
    // Half of the rounds are left for the loops around those over the items.
    uint64_t rounds = pipeline->layout.most_items * (variant->group_size / variant->work_items);
    if (device->most_rounds && rounds > device->most_rounds / 2)
        return sf_fail_on_rounds(device, "a thread's share of this length");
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

static uint64_t result_bytes(const sf_pipeline *pipeline) {
    return (pipeline->layout.result_slots + schedule_of(pipeline)->waits) *
           pipeline->op->accumulator_bytes;
}

static sf_status allocate(sf_pipeline *pipeline) {
    uint64_t bytes = result_bytes(pipeline);
    pipeline->host_results = malloc(bytes);
    if (!pipeline->host_results)
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    // An atomic on the host's memory would cross the bus and back.
    bool near_host =
        bytes <= SMALL_RESULT_BYTES && !pipeline->variant.stages[SF_GRID]->uses_atomics;
    SF_TRY(sf_buffer_allocate(pipeline->device, bytes,
                              near_host ? SF_MEMORY_RESULT : SF_MEMORY_DEVICE, &pipeline->result));
    if (pipeline->layout.needs_counters) {
        SF_TRY(sf_buffer_allocate(pipeline->device, SF_COUNTER_WORDS * sizeof(uint32_t),
                                  SF_MEMORY_DEVICE, &pipeline->counters));
        SF_TRY(sf_buffer_fill(&pipeline->counters, 0));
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
    discard_recording(pipeline);
    for (int i = 0; i < SF_SCRATCH_BUFFERS; i++)
        sf_buffer_free(&pipeline->scratch[i]);
}

void sf_pipeline_release(sf_pipeline *pipeline) {
    sf_pipeline_free_scratch(pipeline);
    sf_buffer_free(&pipeline->result);
    sf_buffer_free(&pipeline->counters);
    free(pipeline->host_results);
}

sf_status sf_pipeline_poison(sf_pipeline *pipeline) {
    for (int i = 0; i < SF_SCRATCH_BUFFERS; i++)
        SF_TRY(sf_buffer_fill(&pipeline->scratch[i], SF_POISON));
    return sf_buffer_fill(&pipeline->result, SF_POISON);
}

static sf_status launch_pass(sf_pipeline *pipeline, unsigned index, const sf_buffer *inputs) {
    const sf_pass *pass = &pipeline->layout.passes[index];
    const sf_buffer *partners = &inputs[pipeline->op->inputs - 1];
    uint64_t offset = inputs->offset / pipeline->op->element_bytes;
    uint64_t partner_offset = partners->offset / pipeline->op->element_bytes;
    const sf_argument meanings[] = {[SF_PASS_INPUTS] = SF_VALUE_ARGUMENT(pass->count),
                                    [SF_PASS_COUNT] = SF_VALUE_ARGUMENT(pass->count),
                                    [SF_PASS_SHARES] = SF_VALUE_ARGUMENT(pass->shares),
                                    [SF_PASS_SCRATCH_0] = SF_BUFFER_ARGUMENT(&pipeline->scratch[0]),
                                    [SF_PASS_SCRATCH_1] = SF_BUFFER_ARGUMENT(&pipeline->scratch[1]),
                                    [SF_PASS_RESULTS] = SF_BUFFER_ARGUMENT(&pipeline->result),
                                    [SF_PASS_COUNTERS] = SF_BUFFER_ARGUMENT(&pipeline->counters)};
    sf_launch launch = {.kernel = pipeline->kernels[index],
                        .groups = {pass->groups, 1},
                        .group_size = {pipeline->variant.work_items, 1},
                        .cooperative = pass->cooperative,
                        .cluster_size = pass->cluster_size};
    sf_argument *next = launch.arguments;
    for (size_t i = 0; i < SF_COUNT(pass->arguments) && pass->arguments[i]; i++) {
        if (pass->arguments[i] == SF_PASS_INPUTS) {
            *next++ = SF_BUFFER_ARGUMENT(inputs);
            *next++ = SF_VALUE_ARGUMENT(offset);
            *next++ = SF_BUFFER_ARGUMENT(partners);
            *next++ = SF_VALUE_ARGUMENT(partner_offset);
        }
        *next++ = meanings[pass->arguments[i]];
    }
    return sf_device_launch(pipeline->device, &launch);
}

static sf_status launch_passes(sf_pipeline *pipeline, const sf_buffer *inputs) {
    for (unsigned i = 0; i < pipeline->layout.pass_count; i++)
        SF_TRY(launch_pass(pipeline, i, inputs));
    return SF_OK;
}

static sf_status replay_passes(sf_pipeline *pipeline, const sf_buffer *inputs) {
    for (unsigned i = 0; i < pipeline->op->inputs; i++) {
        sf_buffer *recorded = &pipeline->recorded_with[i];
        if (recorded->handle != inputs[i].handle || recorded->offset != inputs[i].offset)
            discard_recording(pipeline);
        *recorded = inputs[i];
    }
    if (!pipeline->recording) {
        SF_TRY(sf_device_start_recording(pipeline->device));
        sf_status launched = launch_passes(pipeline, inputs);
        sf_status stopped = sf_device_stop_recording(pipeline->device, &pipeline->recording);
        if (launched != SF_OK || stopped != SF_OK) {
            discard_recording(pipeline);
            return launched != SF_OK ? launched : stopped;
        }
    }
    return sf_device_replay(pipeline->device, pipeline->recording);
}

static sf_status check_waits(const sf_pipeline *pipeline) {
    uint32_t gave_up;
    memcpy(&gave_up,
           (char *)pipeline->host_results +
               pipeline->layout.result_slots * pipeline->op->accumulator_bytes,
           sizeof gave_up);
    if (!gave_up)
        return SF_OK;
    return sf_fail(
        SF_DEVICE_ERROR,
        "a group of stage %s gave up waiting for another, which %s has not started or kept running",
        pipeline->variant.stages[SF_GRID]->name, sf_device_describe(pipeline->device)->id);
}

sf_status sf_pipeline_launch(sf_pipeline *pipeline, const sf_buffer *inputs) {
    SF_TRY(allocate_scratch(pipeline));
    return (schedule_of(pipeline)->replays ? replay_passes : launch_passes)(pipeline, inputs);
}

sf_status sf_pipeline_collect(sf_pipeline *pipeline, sf_accumulator *total) {
    SF_TRY(sf_buffer_read(&pipeline->result, pipeline->host_results, result_bytes(pipeline)));
    if (schedule_of(pipeline)->waits)
        SF_TRY(check_waits(pipeline));
    sf_combine_tree(pipeline->op, pipeline->host_results, pipeline->layout.result_slots);
    memcpy(total, pipeline->host_results, pipeline->op->accumulator_bytes);
    return SF_OK;
}
