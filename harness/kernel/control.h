// A kernel that is known to compile and to run. Where it fails as well, the fault is not in the
// user's kernel. Its result means nothing.
#pragma once

#include "harness/kernel/kernel_file.h"

// In the language of `file`. No two are alike, so that no cache can stand in for the compiler.
kernel_file control_kernel_for(const kernel_file *file);
