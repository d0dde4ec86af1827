// The survey of a scan. Its results decide only whether it is taken to be inclusive or exclusive.
#pragma once

#include "harness/kernel/user_program.h"

// The program is as for survey_kernel. An objection says why it is no scan that can be checked.
sf_status survey_scan(user_program *program, bool is_size_open, const char **objection);
