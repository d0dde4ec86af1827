// Joins templates into one source that compiles alone. The caller frees it.
#pragma once

#include "sync/variant.h"

sf_status sf_compose_variant(const sf_device_info *device, const sf_operator *op,
                             const sf_variant *variant, char **source);

// A kernel that is no reduction, such as the input generator.
typedef struct {
    sf_type type;
    unsigned group_size;
    unsigned needs; // SF_FEATURE_ flags
    const char *templates[12];
    bool uses_warps;         // the device's own, which must be real ones
    const char *definitions; // lines of #define for the templates; may be NULL
    const sf_operator *op;   // whose templates come first, and which has the type; may be NULL
    const char *title;       // for the first line; may be NULL
} sf_tool;

sf_status sf_compose_tool(const sf_device_info *device, const sf_tool *tool, char **source);

// Composes and compiles it.
sf_status sf_tool_kernel(sf_device *device, const sf_tool *tool, const char *name,
                         const sf_kernel **kernel);
