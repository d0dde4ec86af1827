// The element-wise product: what `launch`, `duty`, their roof and `dot` share.
#pragma once

#include "harness/experiments/arrays.h"

// A batch is one shared_array of each.
enum { X, Y, PRODUCTS, ARRAYS };

// A kernel and its launch, for the size and type of a cell.
typedef struct {
    const sf_kernel *kernel;
    unsigned group_size;
    uint64_t groups;
    uint64_t count;
    size_t element_bytes;
    bool bypasses_cache;
} multiplier;

// `definitions` are as in sf_tool.
sf_status multiplier_in_blocks(cell *self, unsigned block, unsigned items, uint64_t most_groups,
                               const char *definitions, multiplier *made);
sf_status multiplier_in_chunks(cell *self, const char *definitions, multiplier *made);
// Only Y may have an offset, of whole cache lines.
sf_status multiplier_launch(const multiplier *launch, const sf_buffer *const buffers[ARRAYS]);

// Gives the device's buffers, with the products poisoned.
sf_status reset_arrays(const cell *self, const sf_buffer *buffers[ARRAYS]);

// The fastest way found to read two arrays and write a third. It shares no loop with the variants.
extern const cell_functions host_stream_roof, device_stream_roof;
