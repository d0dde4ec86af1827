// Finds a kernel's contract from its declarations and from what it touches in some probes. Whether
// a launch gives the right result decides only which operator the kernel is taken to compute.
#pragma once

#include "harness/kernel/user_program.h"

enum { OTHER_SIZES = 2 };

// It crosses a pipe as it is.
typedef struct {
    kernel_contract contract;
    // For a larger and a smaller group that the kernel allows; their tiles are 0 if there is none.
    kernel_contract others[OTHER_SIZES];
    bool is_idle;        // it reads no input, and so its contract is what it declares
    char objection[256]; // why it is no reduction that can be checked; or ""
} survey_result;

// The program is compiled, on a device that probes are attached to, and its contract has the pins.
sf_status survey_kernel(user_program *program, bool seeks_other_sizes, bool is_size_pinned,
                        survey_result *result);
