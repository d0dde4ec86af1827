#include "reduce/segments/plan.h"

#include "kernels/runtime/caller.h"
#include "reduce/custom.h"
#include "reduce/segments/host.h"
#include "sync/executor.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SEGMENTS = INT32_MAX, FAULT_KINDS = 2, CARRIES = 2 }; // as in the templates

static uint64_t shares_of(const sf_segment_plan *plan, uint64_t steps) {
    return sf_divide_up(steps, (uint64_t)plan->program.group_size * plan->program.steps);
}

// Only a segment longer than a slice is cut, so a slice has more than half of SF_SLICE items.
static void need_scratch(sf_segment_plan *plan) {
    uint64_t shares = shares_of(plan, 2 * plan->capacity) + 1;
    uint64_t slices = plan->capacity;
    for (size_t i = 0; i < SF_COUNT(plan->scratch); i++) {
        slices /= SF_SLICE / 2;
        uint64_t slots = slices > CARRIES * shares ? slices : CARRIES * shares;
        sf_need_buffer(&plan->work, &plan->scratch[i], slots * plan->program.accumulator_bytes,
                       SF_MEMORY_DEVICE, SF_SCRATCH);
    }
}

static sf_status prepare(sf_segment_plan *plan) {
    sf_device *device = plan->work.device;
    if (plan->capacity > SF_MAX_ELEMENTS)
        return sf_fail(SF_INVALID,
                       "a device takes segments of up to 2^32 elements in all, not %" PRIu64,
                       plan->capacity);
    if (!plan->op->combine) {
        plan->custom = *plan->op;
        plan->op = &plan->custom;
        if (!(plan->custom.template_text = strdup(plan->custom.template_text)))
            return sf_fail(SF_NO_MEMORY, "out of host memory");
    }
    if (!sf_device_describe(device)->prelude && plan->op->combine && plan->strategy == SF_BY_CHOICE)
        return SF_OK;
    SF_TRY(sf_compile_segments(device, plan->op, &plan->program));
    sf_need_buffer(&plan->work, &plan->faults, FAULT_KINDS * sizeof(int32_t), SF_MEMORY_DEVICE,
                   SF_COUNTERS);
    if (plan->strategy >= SF_EVENLY)
        need_scratch(plan);
    return sf_allocate_plan(&plan->work);
}

sf_status sf_make_segment_plan(sf_device *device, const sf_operator *op,
                               sf_segment_strategy strategy, uint64_t capacity,
                               sf_segment_plan **plan) {
    if (!(*plan = malloc(sizeof **plan)))
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    **plan = (sf_segment_plan){op, .strategy = strategy, capacity, .work.device = device};
    sf_status status = prepare(*plan);
    if (status != SF_OK) {
        sf_segment_plan_destroy(*plan);
        *plan = NULL;
    }
    return status;
}

void sf_segment_plan_destroy(sf_segment_plan *plan) {
    if (!plan)
        return;
    SF_KEEP_CALLERS_STATE(plan->work.device->backend);
    sf_release_plan(&plan->work);
    sf_custom_release(&plan->custom);
    free(plan->program.source);
    free(plan);
}

// A kernel needs some buffer even for what it does not read.
static sf_argument or_any(const sf_segment_plan *plan, const sf_buffer *buffer) {
    return SF_BUFFER_ARGUMENT(buffer->handle ? buffer : &plan->faults.buffer);
}

enum { MORE_ARGUMENTS = 3 };

// The kernel has the JOB_PARAMETERS of segments/job.cl, and then `more`.
static sf_status add_launch(sf_segment_plan *plan, const sf_segment_layout *layout,
                            sf_segment_kernel kernel, uint64_t threads,
                            const sf_argument more[MORE_ARGUMENTS]) {
    const sf_operator *op = plan->op;
    const sf_segment_buffers *buffers = &plan->buffers;
    const sf_buffer *partners = &buffers->inputs[op->inputs - 1];
    uint64_t first_element = buffers->inputs[0].offset / op->element_bytes;
    uint64_t first_partner = partners->offset / op->element_bytes;
    uint64_t first_offset = buffers->offsets.offset / sizeof(uint64_t);
    uint64_t first_result = buffers->results.offset / sf_segment_result_bytes(op);
    uint64_t stride = layout->has_offsets ? 0 : layout->stride;
    sf_pass pass = {
        .launch = {
            plan->program.kernels[kernel],
            {sf_divide_up(threads, plan->program.group_size), 1},
            {plan->program.group_size, 1},
            .arguments = {or_any(plan, &buffers->inputs[0]), SF_VALUE_ARGUMENT(first_element),
                          or_any(plan, partners), SF_VALUE_ARGUMENT(first_partner),
                          SF_VALUE_ARGUMENT(layout->elements), SF_VALUE_ARGUMENT(layout->segments),
                          or_any(plan, &buffers->offsets), SF_VALUE_ARGUMENT(first_offset),
                          SF_VALUE_ARGUMENT(layout->length), SF_VALUE_ARGUMENT(stride),
                          or_any(plan, &buffers->results), SF_VALUE_ARGUMENT(first_result),
                          SF_BUFFER_ARGUMENT(&plan->faults.buffer)}}};
    if (more)
        memcpy(&pass.launch.arguments[SF_MAX_ARGUMENTS - MORE_ARGUMENTS], more,
               MORE_ARGUMENTS * sizeof *more);
    return sf_add_pass(&plan->work, &pass);
}

static sf_status check_items(const sf_segment_plan *plan, uint64_t items_per_thread) {
    const sf_device_info *device = sf_device_describe(plan->work.device);
    return items_per_thread <= sf_most_items(device)
               ? SF_OK
               : sf_fail_on_rounds(device, "a thread's share of a segment");
}

static sf_status add_whole_segments(sf_segment_plan *plan, const sf_segment_layout *layout,
                                    sf_segment_strategy strategy) {
    const unsigned threads_for_one[] = {1, plan->program.threads_per_warp,
                                        plan->program.group_size};
    unsigned threads = threads_for_one[strategy];
    SF_TRY(check_items(plan, (layout->has_offsets ? layout->elements : layout->length) / threads));
    if (layout->has_offsets)
        SF_TRY(add_launch(plan, layout, SF_CHECK_OFFSETS, layout->segments + 1, NULL));
    return add_launch(plan, layout, SF_FOLD_BY_THREADS + strategy, layout->segments * threads,
                      NULL);
}

static sf_status add_shares(sf_segment_plan *plan, const sf_segment_layout *layout) {
    uint64_t shares = shares_of(plan, layout->elements + layout->segments);
    uint64_t threads = shares * plan->program.group_size;
    sf_argument firsts = SF_BUFFER_ARGUMENT(&plan->scratch[0].buffer);
    sf_argument both[MORE_ARGUMENTS] = {firsts, SF_BUFFER_ARGUMENT(&plan->scratch[1].buffer)};
    SF_TRY(check_items(plan, shares / plan->program.group_size));
    SF_TRY(add_launch(plan, layout, SF_FIND_SHARES,
                      1 + (shares > layout->segments ? shares : layout->segments),
                      (sf_argument[MORE_ARGUMENTS]){firsts, SF_VALUE_ARGUMENT(shares)}));
    SF_TRY(add_launch(plan, layout, SF_FOLD_SHARES, threads, both));
    return shares > 1 ? add_launch(plan, layout, SF_JOIN_SHARES, threads, both) : SF_OK;
}

static sf_status add_slices(sf_segment_plan *plan, sf_segment_layout layout) {
    uint32_t pass = 0;
    do {
        uint64_t slices = layout.length ? sf_divide_up(layout.length, SF_SLICE) : 1;
        SF_TRY(add_launch(plan, &layout, SF_FOLD_SLICES, layout.segments * slices,
                          (sf_argument[]){SF_VALUE_ARGUMENT(pass),
                                          SF_BUFFER_ARGUMENT(&plan->scratch[1 - pass % 2].buffer),
                                          SF_BUFFER_ARGUMENT(&plan->scratch[pass % 2].buffer)}));
        layout.length = slices;
        pass++;
    } while (layout.length > 1);
    return SF_OK;
}

static sf_status add_report(sf_segment_plan *plan) {
    uint64_t place = plan->buffers.outcome.offset / sizeof(sf_outcome);
    sf_pass pass = {.launch = {plan->program.kernels[SF_REPORT_FAULTS],
                               {1, 1},
                               {plan->program.group_size, 1},
                               .arguments = {SF_BUFFER_ARGUMENT(&plan->faults.buffer),
                                             SF_BUFFER_ARGUMENT(&plan->buffers.outcome),
                                             SF_VALUE_ARGUMENT(place)}}};
    return sf_add_pass(&plan->work, &pass);
}

static sf_status run_on_host(sf_segment_plan *plan, const sf_segment_layout *layout) {
    const sf_segment_buffers *buffers = &plan->buffers;
    sf_segment_job job = {plan->op,
                          {sf_host_address(&buffers->inputs[0]),
                           sf_host_address(&buffers->inputs[plan->op->inputs - 1])},
                          *layout,
                          layout->has_offsets ? sf_host_address(&buffers->offsets) : NULL,
                          .results = sf_host_address(&buffers->results)};
    uint64_t at_fault;
    sf_status status = sf_reduce_segments_on_host(plan->work.device, job, &at_fault);
    *(sf_outcome *)sf_host_address(&buffers->outcome) =
        (sf_outcome){.value.integer = status == SF_INVALID ? (int64_t)at_fault : 0, status};
    return status == SF_INVALID ? SF_OK : status;
}

sf_status sf_queue_segments(sf_segment_plan *plan, const sf_segment_layout *layout,
                            const sf_segment_buffers *buffers) {
    const sf_device_info *device = sf_device_describe(plan->work.device);
    if (layout->elements > plan->capacity || layout->segments > plan->capacity)
        return sf_fail(SF_INVALID,
                       "%" PRIu64 " elements in %" PRIu64
                       " segments are more than the plan's capacity, %" PRIu64,
                       layout->elements, layout->segments, plan->capacity);
    if (layout->segments > MOST_SEGMENTS)
        return sf_fail(SF_INVALID, "a plan takes fewer than 2^31 segments, not %" PRIu64,
                       layout->segments);
    plan->buffers = *buffers;
    if (!device->prelude)
        return run_on_host(plan, layout);
    sf_segment_strategy strategy = plan->strategy;
    if (strategy == SF_BY_CHOICE)
        strategy = sf_choose_segment_strategy(device, layout);
    sf_clear_passes(&plan->work);
    if (strategy != SF_EVENLY)
        SF_TRY(add_whole_segments(plan, layout, strategy));
    else
        SF_TRY(layout->has_offsets ? add_shares(plan, layout) : add_slices(plan, *layout));
    SF_TRY(add_report(plan));
    return sf_enqueue(&plan->work);
}
