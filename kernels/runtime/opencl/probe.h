// Finding OpenCL devices, and learning what each can do.
#pragma once

#include "kernels/runtime/device.h"

// Version 1.2 is enough. Anything newer is asked for, and a refusal means that it is absent.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#include <CL/cl.h>

sf_status sf_opencl_count(unsigned *count);
cl_device_id sf_opencl_device(unsigned index);
double sf_opencl_merit(unsigned index);

// Fills in `info` from the driver's answers, except for the sub-groups.
void sf_opencl_describe(cl_device_id id, sf_device_info *info);
const char *sf_opencl_build_options(cl_device_id id);

// Drivers advertise sub-groups in several ways, or not at all, so this runs a kernel.
void sf_opencl_probe_subgroups(sf_device *device);
