// The outside of `check`: several files, --csv and the sandbox.
#pragma once

#include "harness/cli/options.h"

#define GRADING_OPTIONS OPTION_LIMIT, OPTION_CSV, OPTION_JOBS, OPTION_SANDBOX

// Checks the last operand in this process, and returns the exit code.
typedef int check_here(const command_line *line);

int grade(const command_line *line, double timeout_seconds, check_here *check);
// In the process that `grade` starts for a file.
int grade_submission(const command_line *line, check_here *check);
