// Checks files side by side, and prints their rows or verdicts in the order that they were given.
#pragma once

#include "harness/kernel/grading/submission.h"

// Returns the highest of their exit codes.
int check_class(const grading_request *request);
