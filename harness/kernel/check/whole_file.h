// The verdicts on all reductions of a file, or on the one kernel or variant that is named.
#pragma once

#include "harness/kernel/check/verdict.h"

#include <jansson.h>

// `verdicts` gets a check_verdict for each kernel, with an objection for those that are no
// reductions. It fails unless at least one is.
sf_status check_file(const check_request *request, GArray *verdicts);

// The first that fails, or else the first that is unchecked, or else the first.
const check_verdict *worst_verdict(const GArray *verdicts);

void print_verdicts(const GArray *verdicts);
json_t *verdicts_json(const GArray *verdicts);
