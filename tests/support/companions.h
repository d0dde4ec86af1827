// Sweeps of the companions, for tests of the suite "harness". `words` name the experiment and
// narrow it, as in "launch --sizes 1031". Each call replaces the folder "run", which `row_of` can
// read.
#pragma once

#include <stdbool.h>

typedef enum {
    POCL,
    OCLGRIND, // whose log must stay empty
    SIM,      // which must find no fault
    RUNTIMES,
} test_runtime;

// Asserts that every cell is right, on the host and on that runtime; an unsafe one may be wrong.
// False if the test was skipped, as the runtime is missing.
bool assert_all_right(test_runtime runtime, const char *words);

// With each `old` in a template, such as "companion/multiply.cl", replaced by `new`: asserts that
// every cell on PoCL is wrong, and every cell on the host right.
void assert_fault_is_caught(const char *words, const char *template, const char *old,
                            const char *new);
