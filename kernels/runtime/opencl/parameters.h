// What an OpenCL driver tells of a kernel's parameters.
#pragma once

#include "kernels/runtime/opencl/probe.h"
#include "kernels/runtime/plain_kernel.h"

// The program must have been built with -cl-kernel-arg-info.
sf_status sf_opencl_describe_parameters(cl_device_id id, sf_plain_kernel *plain);
