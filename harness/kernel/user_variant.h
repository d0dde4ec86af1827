// A user's kernel as a variant, named after its file.
#pragma once

#include "harness/kernel/kernel_file.h"
#include "harness/measure/variant.h"

// The file must outlive the result.
reduction_variant user_variant(const kernel_file *file);
