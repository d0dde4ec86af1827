// A kernel that makes one output of each input, launched as suits the device: a thread per element
// on a GPU, and on a CPU a long share per thread, which its compiler can vectorize.
#pragma once

#include "harness/experiments/tools.h"

// Elements; also the grain of the host's variants.
enum { CPU_SHARE = 8192 };

typedef struct {
    const sf_kernel *kernel; // takes the input, the output, `count` and `share`
    unsigned group_size;
    uint64_t share;
    uint64_t count;
    const sf_buffer *input;
    const sf_buffer *output;
} element_job;

// Chooses the tool's group size.
sf_status prepare_each_element(cell *self, sf_tool tool, const char *name, element_job *job);
sf_status launch_each_element(sf_device *device, const element_job *job);
