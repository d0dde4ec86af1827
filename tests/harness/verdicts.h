// What `syncfold check --json` says.
#pragma once

#include "tests/support/shell.h"

// Asserts the verdict and its exit code. The object lasts until the next call.
const json_t *verdict_of(outcome result, const char *expected);
