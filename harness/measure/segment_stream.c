// A block is the least that can be reduced alone: a segment, or a matrix whose columns are
// segments. Whole blocks go to the library as they come. One that outgrows the window gets running
// totals.
#include "harness/measure/segment_stream.h"

#include "harness/base/support.h"
#include "harness/measure/segment_check.h"
#include "kernels/runtime/team.h"
#include "reduce/segments/host.h"
#include "reduce/segments/upload.h"
#include "reduce/whole.h"

#include <stdlib.h>

// With fewer rows, the running totals of a matrix would take more memory than it does.
enum { WINDOW_ELEMENTS = 1 << 20, WINDOW_ROWS = sizeof(sf_running) };

static sf_status grow(void *address, uint64_t room, size_t bytes) {
    void **memory = address;
    if (room > sf_host_topology()->memory_bytes / 2 / bytes)
        return sf_fail(SF_NO_MEMORY, "the segments need more memory than there is");
    *memory = reallocate(*memory, MAX(room, 1) * bytes);
    return SF_OK;
}

static sf_status room_for_results(segment_stream *stream, uint64_t more) {
    uint64_t needed = stream->results.count + more;
    if (needed <= stream->result_room && stream->results.elements)
        return SF_OK;
    stream->result_room = MIN(needed + needed / 2, stream->layout.segments);
    return grow(&stream->results.elements, stream->result_room,
                sf_type_bytes(stream->results.type));
}

static const char *in_window(const segment_stream *stream, unsigned input, uint64_t element) {
    return stream->window[MIN(input, stream->op->inputs - 1)] +
           (element - stream->window_start) * stream->op->element_bytes;
}

// The element at which the block of this segment begins.
static uint64_t start_of(const segment_stream *stream, uint64_t segment) {
    if (stream->offsets)
        return stream->offsets[segment];
    return stream->layout.length == UNTIL_THE_END && segment ? UNTIL_THE_END
                                                             : segment * stream->layout.length;
}

static uint64_t count_complete_segments(const segment_stream *stream) {
    const sf_segment_layout *layout = &stream->layout;
    if (!stream->offsets)
        return layout->length ? layout->elements / layout->length / layout->stride * layout->stride
                              : layout->segments;
    uint64_t count = stream->results.count;
    while (count < layout->segments && stream->offsets[count + 1] <= layout->elements)
        count++;
    return count;
}

static sf_status reduce_blocks(segment_stream *stream, uint64_t count) {
    uint64_t first = stream->results.count, begin = start_of(stream, first);
    SF_TRY(room_for_results(stream, count));
    g_autofree uint64_t *offsets = stream->offsets ? allocate(count + 1, sizeof *offsets) : NULL;
    for (uint64_t i = 0; offsets && i <= count; i++)
        offsets[i] = stream->offsets[first + i] - begin;
    sf_segment_job job = {stream->op,
                          {in_window(stream, 0, begin), in_window(stream, 1, begin)},
                          stream->layout,
                          offsets,
                          (char *)stream->results.elements +
                              first * sf_type_bytes(stream->results.type),
                          UINT64_MAX};
    job.layout.segments = count;
    job.layout.elements = start_of(stream, first + count) - begin;
    sf_status status = stream->device
                           ? sf_reduce_segments_on_device(stream->device, stream->strategy, &job)
                           : sf_reduce_segments_on_host(stream->host, job, &job.first_misfit);
    if (status == SF_INVALID && job.first_misfit != UINT64_MAX && job.layout.elements)
        return sf_fail_on_misfit(job.op, &job.layout, first + job.first_misfit);
    SF_TRY(status);
    stream->results.count += count;
    stream->is_wrong = stream->device && !segments_are_right(&job, first);
    return stream->is_wrong ? SF_DEVICE_ERROR : SF_OK;
}

// Adds the whole rows that have come of the open block. Returns in `next` where they end.
static sf_status add_to_open_block(segment_stream *stream, uint64_t *next) {
    const sf_operator *op = stream->op;
    uint64_t stride = stream->layout.stride, first = stream->results.count;
    uint64_t end = start_of(stream, first + stride);
    uint64_t rows = (MIN(end, stream->layout.elements) - *next) / stride;
    g_autofree char *gathered = allocate(stride > 1 ? op->inputs * rows + 1 : 1, op->element_bytes);
    for (uint64_t column = 0; rows && column < stride; column++) {
        const void *inputs[SF_MAX_INPUTS];
        for (unsigned i = 0; i < op->inputs; i++) {
            char *into = gathered + (stride > 1 ? i * rows * op->element_bytes : 0);
            if (stride > 1)
                sf_gather(in_window(stream, i, *next + column), op->element_bytes, stride, rows,
                          into);
            inputs[i] = stride > 1 ? into : in_window(stream, i, *next);
        }
        stream->open[column].op = op;
        SF_TRY(sf_reduce_pieces(stream->host, op->rounds ? "exact" : "auto", inputs, rows,
                                &stream->open[column]));
    }
    *next += rows * stride;
    if (*next < end)
        return SF_OK;
    SF_TRY(room_for_results(stream, stride));
    for (uint64_t column = 0; column < stride; column++) {
        sf_value value;
        if (sf_running_finish(&stream->open[column], &value) != SF_OK)
            return sf_fail_on_misfit(op, &stream->layout, first + column);
        sf_store_result(stream->results.elements, stream->results.count++, value);
    }
    g_clear_pointer(&stream->open, free);
    return SF_OK;
}

// Returns in `next` the first element that is still needed.
static sf_status work_on_window(segment_stream *stream, uint64_t *next) {
    const sf_segment_layout *layout = &stream->layout;
    if (stream->open)
        SF_TRY(add_to_open_block(stream, next));
    if (stream->open)
        return SF_OK;
    uint64_t complete = count_complete_segments(stream);
    if (complete > stream->results.count)
        SF_TRY(reduce_blocks(stream, complete - stream->results.count));
    *next = complete == layout->segments ? layout->elements : start_of(stream, complete);
    uint64_t waiting = layout->elements - *next;
    if (stream->device || waiting < WINDOW_ELEMENTS || waiting / layout->stride < WINDOW_ROWS)
        return SF_OK;
    stream->open = allocate(layout->stride, sizeof *stream->open);
    return add_to_open_block(stream, next);
}

sf_status segment_stream_add(segment_stream *stream, const void *const inputs[SF_MAX_INPUTS],
                             uint64_t count, bool is_last) {
    size_t bytes = stream->op->element_bytes;
    uint64_t held = stream->layout.elements - stream->window_start;
    bool is_full = held + count > stream->window_room || !stream->window[0];
    stream->window_room = is_full ? held + held / 2 + count : stream->window_room;
    for (unsigned i = 0; i < stream->op->inputs; i++) {
        if (is_full)
            SF_TRY(grow(&stream->window[i], stream->window_room, bytes));
        memcpy(stream->window[i] + held * bytes, inputs[i], count * bytes);
    }
    stream->results.type = sf_segment_result_type(stream->op);
    stream->layout.elements += count;
    if (is_last && stream->layout.length == UNTIL_THE_END)
        stream->layout.length = stream->layout.elements / stream->layout.stride;

    uint64_t next = stream->window_start;
    SF_TRY(work_on_window(stream, &next));
    for (unsigned i = 0; i < stream->op->inputs && next > stream->window_start; i++)
        memmove(stream->window[i], in_window(stream, i, next),
                (stream->layout.elements - next) * bytes);
    stream->window_start = next;
    return room_for_results(stream, 0);
}

void segment_stream_release(segment_stream *stream) {
    for (int i = 0; i < SF_MAX_INPUTS; i++)
        free(stream->window[i]);
    free(stream->results.elements);
    free(stream->open);
}
