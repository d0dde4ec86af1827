#include "reduce/segments/upload.h"

#include <string.h>

static sf_status upload(sf_device *device, const sf_segment_job *job, unsigned inputs,
                        sf_segment_buffers *buffers) {
    const sf_segment_layout *layout = &job->layout;
    for (unsigned i = 0; layout->elements && i < inputs; i++)
        SF_TRY(sf_buffer_show(device, job->inputs[i], layout->elements * job->op->element_bytes,
                              &buffers->inputs[i]));
    if (job->offsets)
        SF_TRY(sf_buffer_show(device, job->offsets, (layout->segments + 1) * sizeof(uint64_t),
                              &buffers->offsets));
    SF_TRY(sf_buffer_reserve(device, layout->segments * sf_segment_result_bytes(job->op),
                             SF_MEMORY_DEVICE, &buffers->results));
    return sf_buffer_reserve(device, sizeof(sf_outcome), SF_MEMORY_RESULT, &buffers->outcome);
}

static sf_status run(sf_segment_plan *plan, sf_segment_job *job, sf_segment_buffers *buffers) {
    // OpenCL does not allow two buffers on the same memory.
    unsigned distinct = job->inputs[0] == job->inputs[1] ? 1 : 2;
    SF_TRY(upload(plan->work.device, job, distinct, buffers));
    sf_segment_buffers shown = *buffers;
    shown.inputs[1] = buffers->inputs[distinct - 1];
    sf_outcome outcome;
    SF_TRY(sf_queue_segments(plan, &job->layout, &shown));
    SF_TRY(sf_buffer_read(&buffers->outcome, &outcome, sizeof outcome));
    if (outcome.status != SF_OK) {
        job->first_misfit = (uint64_t)outcome.value.integer;
        return sf_fail_on_misfit(job->op, &job->layout, job->first_misfit);
    }
    return sf_buffer_read(&buffers->results, job->results,
                          job->layout.segments * sf_segment_result_bytes(job->op));
}

sf_status sf_run_uploaded(sf_segment_plan *plan, sf_segment_job *job, sf_segment_buffers *buffers) {
    sf_status status = run(plan, job, buffers);
    if (status != SF_OK) // the device may still be reading the caller's memory
        sf_device_finish(plan->work.device);
    for (int i = 0; i < SF_MAX_INPUTS; i++)
        sf_buffer_hide(&buffers->inputs[i]);
    sf_buffer_hide(&buffers->offsets);
    return status;
}

void sf_free_segment_buffers(sf_segment_buffers *buffers) {
    sf_buffer *all[] = {&buffers->inputs[0], &buffers->inputs[1], &buffers->offsets,
                        &buffers->results, &buffers->outcome};
    for (size_t i = 0; i < SF_COUNT(all); i++)
        sf_buffer_free(all[i]);
}

typedef struct {
    sf_segment_plan *plan;
    sf_segment_buffers buffers;
} kept;

static void empty(void *memory) {
    kept *own = memory;
    sf_segment_plan_destroy(own->plan);
    sf_free_segment_buffers(&own->buffers);
}

// A user's texts, which are all in the template, make up the whole operator.
static bool is_for(const sf_segment_plan *plan, const sf_operator *op) {
    return op->combine
               ? plan->op == op
               : !plan->op->combine && strcmp(plan->op->template_text, op->template_text) == 0;
}

sf_status sf_reduce_segments_on_device(sf_device *device, sf_segment_strategy strategy,
                                       sf_segment_job *job) {
    const sf_segment_layout *layout = &job->layout;
    uint64_t size = layout->elements > layout->segments ? layout->elements : layout->segments;
    kept *own;
    SF_TRY(sf_check_segments(job->op, layout, job->offsets, &(uint64_t){0}));
    SF_TRY(sf_device_keep(device, sizeof *own, empty, (void **)&own));
    if (!own->plan || !is_for(own->plan, job->op) || own->plan->strategy != strategy ||
        own->plan->capacity < size) {
        sf_segment_plan_destroy(own->plan);
        SF_TRY(sf_make_proven_segment_plan(device, job->op, strategy, size, &own->plan));
    }
    return sf_run_uploaded(own->plan, job, &own->buffers);
}
