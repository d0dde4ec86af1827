// Segments of host memory, on a device's kernels.
#pragma once

#include "reduce/segments/loops.h"
#include "reduce/segments/plan.h"

// The device keeps the plan and the buffers for the next call. A failure leaves the results as they
// were, and sets the job's `first_misfit` if that was its cause.
sf_status sf_reduce_segments_on_device(sf_device *device, sf_segment_strategy strategy,
                                       sf_segment_job *job);

// The same with a given plan, and buffers that start as zeros and serve again.
sf_status sf_run_uploaded(sf_segment_plan *plan, sf_segment_job *job, sf_segment_buffers *buffers);
void sf_free_segment_buffers(sf_segment_buffers *buffers);
