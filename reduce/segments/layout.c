#include "reduce/segments/layout.h"

#include "kernels/runtime/team.h"

#include <inttypes.h>
#include <string.h>

sf_status sf_layout_of_axis(const uint64_t *shape, unsigned axes, int axis,
                            sf_segment_layout *layout) {
    int64_t chosen = axis < 0 ? (int64_t)axes + axis : axis;
    if (chosen < 0 || chosen >= axes)
        return sf_fail(SF_INVALID, "axis %d is out of range for an array of %u ax%cs", axis, axes,
                       axes == 1 ? 'i' : 'e');
    *layout = (sf_segment_layout){.segments = 1, .length = shape[chosen], .stride = 1};
    uint64_t room = UINT64_MAX / 2 / sizeof(sf_accumulator);
    for (unsigned other = 0; other < axes; other++) {
        room /= shape[other] ? shape[other] : 1;
        layout->segments *= other != chosen ? shape[other] : 1;
        layout->stride *= other > chosen && shape[other] ? shape[other] : 1;
    }
    layout->elements = layout->segments * layout->length;
    if (room == 0)
        return sf_fail(SF_INVALID, "an array of this shape is beyond any memory");
    if (layout->stride > 1 && layout->length > SF_MAX_ELEMENTS)
        return sf_fail(SF_INVALID, "axis %d is longer than 2^32, which only the last may be", axis);
    return SF_OK;
}

// With sizes that the compiler knows, neither copy is a call.
void sf_gather(const void *first, size_t bytes, uint64_t stride, uint64_t count, void *into) {
    for (uint64_t i = 0; i < count; i++) {
        const char *next = (const char *)first + i * stride * bytes;
        if (bytes == sizeof(float))
            memcpy((float *)into + i, next, sizeof(float));
        else
            memcpy((double *)into + i, next, sizeof(double));
    }
}

void sf_store_result(void *results, uint64_t index, sf_value value) {
    if (value.type == SF_F32)
        ((float *)results)[index] = (float)value.real;
    else if (value.type == SF_F64)
        ((double *)results)[index] = value.real;
    else
        ((int64_t *)results)[index] = value.integer;
}

sf_type sf_segment_result_type(const sf_operator *op) {
    return sf_type_is_float(op->type) && !op->move_index ? op->type : SF_I64;
}

size_t sf_segment_result_bytes(const sf_operator *op) {
    return op->combine ? sf_type_bytes(sf_segment_result_type(op)) : op->element_bytes;
}

const char *sf_segment_noun(const sf_segment_layout *layout) {
    if (layout->has_offsets)
        return "segment";
    return layout->stride == 1 ? "row" : "column";
}

sf_status sf_fail_on_misfit(const sf_operator *op, const sf_segment_layout *layout,
                            uint64_t index) {
    return sf_fail(SF_INVALID, "the %s of %s %" PRIu64 " does not fit in 64 bits",
                   op->inputs == 2 ? "dot product" : op->name, sf_segment_noun(layout), index);
}

enum { OFFSETS_PER_TASK = 1 << 16 };

typedef struct {
    const uint64_t *offsets;
    uint64_t segments;
    uint64_t shortest; // that a segment may be
    bool has_fault;
} inspection;

// No sound offset or length has its top bit set, and a fall or a missing element sets it.
SF_FOR_EACH_VECTOR_UNIT
static void inspect(void *context, uint64_t task) {
    inspection *all = context;
    const uint64_t *offsets = all->offsets;
    uint64_t end = sf_least((task + 1) * OFFSETS_PER_TASK, all->segments);
    uint64_t bits = 0;
#pragma omp simd reduction(| : bits)
    for (uint64_t i = task * OFFSETS_PER_TASK; i < end; i++)
        bits |= offsets[i + 1] | (offsets[i + 1] - offsets[i] - all->shortest);
    if (bits > INT64_MAX)
        __atomic_store_n(&all->has_fault, true, __ATOMIC_RELAXED);
}

static sf_status check_offset(const uint64_t *offsets, uint64_t index, uint64_t elements) {
    if (offsets[index] > elements)
        return sf_fail(SF_INVALID,
                       "offset %" PRIu64 " is %" PRIu64 ", past the end of the %" PRIu64
                       " elements",
                       index, offsets[index], elements);
    if (offsets[index] < offsets[index - 1])
        return sf_fail(SF_INVALID, "offset %" PRIu64 " falls from %" PRIu64 " to %" PRIu64, index,
                       offsets[index - 1], offsets[index]);
    return SF_OK;
}

static sf_status check_offsets(const sf_operator *op, const sf_segment_layout *layout,
                               const uint64_t *offsets, uint64_t *at_fault, bool *may_have_empty) {
    if (offsets[0] != 0)
        return sf_fail(SF_INVALID, "offset 0 is %" PRIu64 ", but offsets start at 0", offsets[0]);
    inspection all = {offsets, layout->segments, op->needs_elements,
                      offsets[layout->segments] > layout->elements};
    sf_team_run(inspect, &all, sf_divide_up(all.segments, OFFSETS_PER_TASK), 0);
    *may_have_empty = all.has_fault;
    for (; all.has_fault && *at_fault < all.segments; ++*at_fault)
        SF_TRY(check_offset(offsets, *at_fault + 1, layout->elements));
    return SF_OK;
}

sf_status sf_check_segments(const sf_operator *op, const sf_segment_layout *layout,
                            const uint64_t *offsets, uint64_t *at_fault) {
    bool may_have_empty = op->needs_elements && layout->length == 0;
    *at_fault = 0;
    if (offsets)
        SF_TRY(check_offsets(op, layout, offsets, at_fault, &may_have_empty));
    for (*at_fault = 0; may_have_empty && *at_fault < layout->segments; ++*at_fault)
        if (sf_segment_at(layout, offsets, *at_fault).length == 0)
            return sf_fail(SF_INVALID, "%s %" PRIu64 " is empty, and so has no %s",
                           sf_segment_noun(layout), *at_fault, op->name);
    return SF_OK;
}
