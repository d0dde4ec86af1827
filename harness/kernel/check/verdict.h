// Checks a kernel in child processes, on the device and under Oclgrind, and opens no device itself.
#pragma once

#include "harness/kernel/check/request.h"

// The verdict has the shape that docs/check.md gives. It fails only where the kernel is not to
// blame, or does not have the form that can be checked.
sf_status check_kernel(const check_request *request, json_t **verdict);

void print_verdict(const json_t *verdict);
