// Checks a kernel in child processes, on the device and under a watcher, and opens no device
// itself. The watcher is Oclgrind for OpenCL, and the simulated GPU for CUDA.
#pragma once

#include "harness/kernel/check/trials.h"
#include "harness/kernel/findings.h"

#include <jansson.h>

// Its texts are interned, and NULL where they do not apply.
typedef struct {
    enum {
        VERDICT_PASS,
        VERDICT_WRONG,
        VERDICT_UNSAFE,
        VERDICT_CRASH,
        VERDICT_TIMEOUT,
        VERDICT_COMPILE_ERROR,
        VERDICT_OVER_LIMIT,
    } kind;
    const check_request *request;
    trials_report on_device;
    struct {
        const char *explanation;
        const char *device;
        trial trial;
    } failure;
    const char *watcher; // as a sentence names it
    bool is_stopped;     // by the simulated GPU, at a finding
    finding_list findings;
    const char *unchecked; // why races were not checked
    const char *compiler_log;
    const char *replay;
    counted_run counted;
} check_verdict;

// It fails only where the kernel is not to blame, or does not have the form that can be checked.
sf_status check_kernel(const check_request *request, check_verdict *verdict);

void print_verdict(const check_verdict *verdict);
// In the shape that docs/check.md gives.
json_t *verdict_json(const check_verdict *verdict);
