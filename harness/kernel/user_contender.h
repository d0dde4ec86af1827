// A user's kernel as a contender, named after its file.
#pragma once

#include "harness/kernel/kernel_file.h"
#include "harness/measure/contender.h"

// The file must outlive the result.
contender user_contender(const kernel_file *file);

// Makes it a guest for the rest of the process, from kernel_file_json. Only the first call counts.
const contender *user_contender_invite(const json_t *packed);
