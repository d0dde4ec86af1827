// From OpenCL's error codes to a status and a message.
#pragma once

#include "kernels/runtime/opencl/probe.h"

const char *sf_opencl_error_name(cl_int code);
sf_status sf_opencl_check(cl_int code, const char *call);

#define CALL(function, ...) sf_opencl_check(function(__VA_ARGS__), #function)
