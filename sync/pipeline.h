// A variant compiled and laid out for one device and length, ready to run many times.
#pragma once

#include "sync/schedule.h"

typedef struct {
    sf_device *device;
    const sf_operator *op;
    sf_variant variant;
    uint64_t resident_groups;
    sf_layout layout;
    const sf_kernel *kernels[SF_MAX_PASSES];
    sf_buffer scratch[SF_SCRATCH_BUFFERS];
    sf_buffer result;
    sf_buffer counters;
    void *host_results;
    void *recording; // of a schedule that replays
    sf_buffer recorded_with[SF_MAX_INPUTS];
} sf_pipeline;

// Release it even if this fails.
sf_status sf_pipeline_create(sf_device *device, const sf_operator *op, const sf_request *request,
                             uint64_t count, sf_pipeline *pipeline);
void sf_pipeline_release(sf_pipeline *pipeline);

// To no more than it was made for, which takes no more passes or memory.
void sf_pipeline_resize(sf_pipeline *pipeline, uint64_t count);

// `inputs` has as many as the operator takes.
sf_status sf_pipeline_launch(sf_pipeline *pipeline, const sf_buffer *inputs);
// Waits for that launch, and reads its result.
sf_status sf_pipeline_collect(sf_pipeline *pipeline, sf_accumulator *total);

// So that a slot which no kernel writes shows in the result.
sf_status sf_pipeline_poison(sf_pipeline *pipeline);

// The next run allocates it again.
void sf_pipeline_free_scratch(sf_pipeline *pipeline);
