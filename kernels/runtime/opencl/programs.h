// The part of the OpenCL back end that compiles.
#pragma once

#include "kernels/runtime/backend.h"

sf_status sf_opencl_build(sf_device *device, const char *source, void **built);
void sf_opencl_release_program(sf_device *device, void *program);
sf_status sf_opencl_find_kernel(sf_device *device, void *program, const char *name,
                                unsigned group_size, sf_kernel *kernel);
// With no warnings, and so that the driver describes its kernels' parameters.
sf_status sf_opencl_build_plain_text(sf_device *device, const char *text, void **built);
void sf_opencl_release_kernel(sf_kernel *kernel);
