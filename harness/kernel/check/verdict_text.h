// A verdict as a student reads it, and as JSON.
#pragma once

#include "harness/kernel/check/verdict.h"

#include <jansson.h>

void print_verdict(const check_verdict *verdict);
// In the shape that docs/check.md gives.
json_t *verdict_json(const check_verdict *verdict);
