// All the variants of a reduction, by name: our own, the peers and a user's kernel.
#pragma once

#include "harness/kernel/kernel_file.h"
#include "harness/measure/variant.h"

// `name` must outlive the result.
sf_status variant_find(const char *name, reduction_variant *found);
bool is_peer(const char *name);

// The names of all of them, for listing. The caller frees it.
GStrv variant_names(void);

// Adds a variant that is not part of the product. It must outlive its use.
void variant_register(const reduction_variant *variant);
// Adds a user's kernel, and takes the file over as the variant's `detail`. Only the first counts.
const reduction_variant *variant_register_kernel(kernel_file file);
