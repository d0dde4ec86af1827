// A user's kernel as a variant, named after its file.
#pragma once

#include "harness/kernel/user_program.h"
#include "harness/measure/variant.h"

// The file must outlive the result.
reduction_variant user_variant(const kernel_file *file);

// T is the operator's type. A kernel that writes out another is refused, unless `follows_pointer`
// lets it decide. Release the program even if this fails.
sf_status user_variant_build(const kernel_file *file, sf_device *device, const sf_operator *op,
                             bool follows_pointer, user_program *program);
