// The roof is the fastest way found to read the input at all. A probe shares no code with the
// variants; it has several ways to read, which take their turns like any cell.
// It adds up 32-bit words, so that its result proves that it read each of them once.
#pragma once

#include "harness/measure/cell.h"

// Both share a `workload`. The host's also stands for a CPU device.
extern const cell_functions host_roof_cell;
extern const cell_functions device_roof_cell;

#define ROOF_COLUMNS                                                                               \
    {ROOF_VARIANT, ON_GPUS, .functions = &device_roof_cell}, {                                     \
        ROOF_VARIANT, ON_HOST, .functions = &host_roof_cell                                        \
    }

bool roof_checksum_is_right(const cell *self, input_kind kind, const uint32_t *parts, size_t count);
