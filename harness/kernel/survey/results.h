// Where a kernel leaves its result, and what that is the result of, from what it writes.
#pragma once

#include "harness/kernel/survey/tiling.h"

// These fill in the contract. `objection` gets an interned clause on why the kernel is no reduction
// that can be checked, or stays as it is.
sf_status find_output(user_program *program, const tiling *found, const char **objection);
// The program is settled.
sf_status find_operator(user_program *program, const tiling *found, const char **objection);
