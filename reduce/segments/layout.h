// How an input is cut into segments: at offsets, or along an axis of an array.
#pragma once

#include "sync/operator.h"

typedef struct {
    uint64_t elements;
    uint64_t segments;
    bool has_offsets;
    // Along an axis, each segment has `length` elements, which lie `stride` apart. So `stride`
    // segments stand side by side, as the columns of a matrix do. With offsets the stride is 1.
    uint64_t length;
    uint64_t stride;
} sf_segment_layout;

static inline sf_segment_layout sf_layout_of_offsets(uint64_t elements, uint64_t segments) {
    return (sf_segment_layout){elements, segments, true, .stride = 1};
}

// The array is in C order, and a negative axis counts from the last.
sf_status sf_layout_of_axis(const uint64_t *shape, unsigned axes, int axis,
                            sf_segment_layout *layout);

typedef struct {
    uint64_t begin;
    uint64_t length;
} sf_segment;

// `offsets` is NULL along an axis.
static inline sf_segment sf_segment_at(const sf_segment_layout *layout, const uint64_t *offsets,
                                       uint64_t index) {
    if (offsets)
        return (sf_segment){offsets[index], offsets[index + 1] - offsets[index]};
    uint64_t column = layout->stride == 1 ? 0 : index % layout->stride;
    return (sf_segment){(index - column) * layout->length + column, layout->length};
}

// Copies elements of 4 or 8 bytes, which lie `stride` apart, next to each other.
void sf_gather(const void *first, size_t bytes, uint64_t stride, uint64_t count, void *into);

// Of a built-in operator.
sf_type sf_segment_result_type(const sf_operator *op);
size_t sf_segment_result_bytes(const sf_operator *op);
void sf_store_result(void *results, uint64_t index, sf_value value);

// For messages: "segment", "row" or "column".
const char *sf_segment_noun(const sf_segment_layout *layout);

// SF_INVALID for offsets that do not start at 0, fall or overrun, or else for an empty segment that
// the operator cannot take. `at_fault` is then the first such segment.
sf_status sf_check_segments(const sf_operator *op, const sf_segment_layout *layout,
                            const uint64_t *offsets, uint64_t *at_fault);

// SF_INVALID, for a segment whose integer result is too large.
sf_status sf_fail_on_misfit(const sf_operator *op, const sf_segment_layout *layout, uint64_t index);
