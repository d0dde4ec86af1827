// What the two back ends that take CUDA text have in common.
#pragma once

#include "kernels/runtime/backend.h"

// Semicolons part the names.
typedef struct {
    char all[1024];
} sf_kernel_names;

// Those that the text marks as __global__.
sf_kernel_names sf_list_cuda_kernels(const char *text);

// A semicolon ends each name.
typedef struct {
    char all[512];
} sf_parameter_names;

// Of the kernel's last declaration in the text.
sf_parameter_names sf_list_cuda_parameters(const char *text, const char *kernel);

sf_status sf_cuda_build_plain(sf_device *device, const sf_plain_source *source,
                              sf_plain_kernel *plain);
