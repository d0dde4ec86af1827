// A composed source as a list of what it defines, with its conditionals resolved.
#pragma once

#include "kernels/runtime/status.h"

#include <glib.h>
#include <stdbool.h>

// The texts are interned.
typedef struct {
    enum { DEFINES_MACRO, DEFINES_TYPE, DEFINES_FUNCTION, DEFINES_KERNEL } kind;
    const char *name;
    const char *file;    // the template's path; "" before the first
    const char *comment; // the lines above it
    const char *text;
} definition;

// Appends them to an array of `definition`, in their order.
sf_status definitions_read(const char *source, GArray *definitions);
// NULL if there is none.
const definition *definition_named(const GArray *definitions, const char *name);

// A definition's text without the neutral dialect of the preludes, and wrapped for a slide.
const char *definition_spelled_out(const GArray *definitions, const definition *own);

// What a pattern's first group matches, or NULL; and the text with each match replaced.
const char *first_group(const char *pattern, const char *text);
const char *replaced(const char *text, const char *pattern, const char *replacement);
