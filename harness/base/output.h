// A file that is written beside its place and moved there when whole, so that a failure leaves what
// was there before.
#pragma once

#include "kernels/runtime/status.h"

#include <stdio.h>

typedef struct {
    char *path;
    char *draft; // NULL for a pipe, a device or standard output, which is written directly
    FILE *file;
} output;

// `output_end` follows even if this fails. Only one output is open at a time.
sf_status output_begin(const char *path, output *target);

// Keeps the file only if `status` is SF_OK and all was written.
sf_status output_end(output *target, sf_status status);
