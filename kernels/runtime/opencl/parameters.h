// A plain OpenCL kernel, with what the driver tells of its parameters.
#pragma once

#include "kernels/runtime/backend.h"

sf_status sf_opencl_build_plain(sf_device *device, const sf_plain_source *source,
                                sf_plain_kernel *plain);
