// A runtime that lacks disk or memory aborts the process, or exits with the code that means a wrong
// result. While this guard is on, that becomes a device failure, with its cause.
#pragma once

#include <stdbool.h>

void guard_against_runtimes(bool is_on);
