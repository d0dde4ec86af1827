// Runs this same command again in another process, where a crash or an endless loop does no harm.
#pragma once

#include "kernels/runtime/status.h"

typedef struct {
    const char *const *arguments; // after the command's name; NULL ends them
    // Oclgrind's options, ended likewise, to run under it as device opencl:0. NULL to run without.
    const char *const *oclgrind;
    double timeout_seconds;
} child_request;

typedef struct {
    enum { CHILD_EXITED, CHILD_CRASHED, CHILD_TIMED_OUT } ending;
    int code; // the exit code, or the signal
    // The start of what it wrote, up to a megabyte each. Never NULL.
    char *out;
    char *err;
    char *log; // Oclgrind's, whose exit code says nothing
} child_result;

// SF_UNSUPPORTED if Oclgrind is wanted and not installed. Release the result even if this fails.
sf_status run_child(const child_request *request, child_result *result);
void child_result_release(child_result *result);
