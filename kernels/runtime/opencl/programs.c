#include "kernels/runtime/opencl/programs.h"

#include "kernels/runtime/opencl/errors.h"

#include <CL/cl_ext.h>
#include <stdio.h>
#include <stdlib.h>

static sf_status explain_build_failure(cl_program program, cl_device_id id, cl_int code) {
    size_t bytes = 0;
    clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char *log = calloc(bytes + 1, 1);
    if (log)
        clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    sf_set_error("clBuildProgram gave %s (%d): %s", sf_opencl_error_name(code), code,
                 log ? log : "");
    free(log);
    return SF_DEVICE_ERROR;
}

static sf_status build_with(sf_device *device, const char *source, const char *options,
                            void **built) {
    cl_device_id id = device->native.device;
    cl_int code;
    cl_program program = clCreateProgramWithSource(device->native.context, 1, &source, NULL, &code);
    SF_TRY(sf_opencl_check(code, "clCreateProgramWithSource"));
    code = clBuildProgram(program, 1, &id, options, NULL, NULL);
    if (code != CL_SUCCESS) {
        sf_status status = explain_build_failure(program, id, code);
        clReleaseProgram(program);
        return status;
    }
    *built = program;
    return SF_OK;
}

sf_status sf_opencl_build(sf_device *device, const char *source, void **built) {
    return build_with(device, source, sf_opencl_build_options(device->native.device), built);
}

void sf_opencl_release_program(sf_device *device, void *program) {
    (void)device;
    clReleaseProgram(program);
}

// Unless a kernel demands a width, the compiler may choose another than it did for the probe.
static unsigned subgroup_width(const sf_device *device, cl_kernel kernel, size_t group_size) {
    if (device->info.lanes != SF_LANES_SUBGROUP)
        return 0;
    cl_platform_id platform = NULL;
    clGetDeviceInfo(device->native.device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform,
                    NULL);
    clGetKernelSubGroupInfoKHR_fn ask =
        (clGetKernelSubGroupInfoKHR_fn)clGetExtensionFunctionAddressForPlatform(
            platform, "clGetKernelSubGroupInfoKHR");
    // From OpenCL 2.1 on the call is standard, and rusticl has no other.
    if (!ask && clGetDeviceInfo(device->native.device, CL_DEVICE_MAX_NUM_SUB_GROUPS,
                                sizeof(cl_uint), &(cl_uint){0}, NULL) == CL_SUCCESS)
        ask = clGetKernelSubGroupInfo;
    size_t width = 0;
    if (ask)
        ask(kernel, device->native.device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE_KHR,
            sizeof group_size, &group_size, sizeof width, &width, NULL);
    return (unsigned)width;
}

sf_status sf_opencl_find_kernel(sf_device *device, void *program, const char *name,
                                unsigned group_size, sf_kernel *kernel) {
    cl_int code;
    kernel->handle = clCreateKernel(program, name, &code);
    SF_TRY(sf_opencl_check(code, "clCreateKernel"));
    size_t limit = device->info.max_group_size;
    clGetKernelWorkGroupInfo(kernel->handle, device->native.device, CL_KERNEL_WORK_GROUP_SIZE,
                             sizeof limit, &limit, NULL);
    kernel->max_group_size = (unsigned)limit;
    uint64_t threads = (uint64_t)device->info.compute_units * device->info.threads_per_unit;
    kernel->resident_groups =
        device->info.is_cpu ? device->info.compute_units : (threads + group_size - 1) / group_size;
    kernel->warp_width = subgroup_width(device, kernel->handle, group_size);
    return SF_OK;
}

sf_status sf_opencl_build_plain_text(sf_device *device, const char *text, void **built) {
    char options[256];
    snprintf(options, sizeof options, "%s -w -cl-kernel-arg-info",
             sf_opencl_build_options(device->native.device));
    return build_with(device, text, options, built);
}

void sf_opencl_release_kernel(sf_kernel *kernel) { clReleaseKernel(kernel->handle); }
