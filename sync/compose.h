// Joins templates into one source that compiles alone. The caller frees it.
#pragma once

#include "sync/variant.h"

sf_status sf_compose_variant(const sf_device_info *device, const sf_operator *op,
                             const sf_variant *variant, char **source);

// A kernel that is no reduction, such as the input generator.
sf_status sf_compose_tool(const sf_device_info *device, sf_type type, const char *template_path,
                          unsigned group_size, char **source);
