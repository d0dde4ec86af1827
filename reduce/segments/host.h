// Segments on the host's threads, for a built-in operator. Sums of floats are correctly rounded.
#pragma once

#include "kernels/runtime/device.h"
#include "reduce/segments/loops.h"

// The job needs no `first_misfit`. After SF_INVALID, `at_fault` is the first segment at fault, and
// the results are as they were. `device` only keeps the scratch memory from call to call.
sf_status sf_reduce_segments_on_host(sf_device *device, sf_segment_job job, uint64_t *at_fault);
