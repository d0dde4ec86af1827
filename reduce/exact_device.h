// The exact sum, or dot product, on an OpenCL or CUDA device, prepared once and run many times.
#pragma once

#include "kernels/runtime/device.h"
#include "reduce/long_sum.h"

typedef struct {
    // What runs.
    unsigned group_size;
    uint64_t groups; // of the first pass
    unsigned passes;

    sf_device *device;
    const sf_operator *op;
    uint64_t count;
    const sf_kernel *kernels[2]; // by pass
    sf_buffer scratch;           // between the passes, if there are two
    sf_buffer result;
    uint64_t result_columns;
    int64_t *host_result;
} sf_exact_device;

// What sf_exact_device_create would say, short of compiling. A group size of 0 is the default; any
// other, a power of two or not, is either used or refused.
sf_status sf_exact_device_check(const sf_device_info *device, const sf_operator *op,
                                unsigned group_size);

// The whole source, which the caller frees.
sf_status sf_exact_device_source(const sf_device_info *device, const sf_operator *op,
                                 unsigned group_size, char **source);

// A failure leaves nothing to release.
sf_status sf_exact_device_create(sf_device *device, const sf_operator *op, uint64_t count,
                                 unsigned group_size, sf_exact_device *exact);

// Does nothing to one that is all zeros, or released already.
void sf_exact_device_release(sf_exact_device *exact);

// Replaces `sum` by that of the inputs' first `count` elements.
sf_status sf_exact_device_run(sf_exact_device *exact, const sf_buffer *inputs, sf_long_sum *sum);

// Fills the result and the scratch with poison, so that a slot which nobody writes shows in the
// sum.
sf_status sf_exact_device_poison(sf_exact_device *exact);
