// Checks a kernel in child processes, on the device and under a watcher, and opens no device
// itself. The watcher is Oclgrind for OpenCL, and the simulated GPU for CUDA.
#pragma once

#include "harness/kernel/check/verdict.h"

// Of the kernel that is named, or else the file's first. It fails only where the kernel is not to
// blame, or does not have a form that can be checked. `kernel` is NULL, or names one of
// several, of which the request names none.
sf_status check_kernel(const check_request *request, const char *kernel, check_verdict *verdict);
