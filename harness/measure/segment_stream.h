// Reduces the segments of an input that comes in batches. Only the results are kept, and a window
// of the input, however long a segment is.
#pragma once

#include "harness/data/input/collect.h"
#include "reduce/running.h"
#include "reduce/segments/strategies.h"

// For a count of segments or a length that shows only at the input's end.
#define UNTIL_THE_END UINT64_MAX

// It starts as zeros, with the first group of fields set. Offsets have been checked, but for an
// overrun.
typedef struct {
    const sf_operator *op;
    sf_segment_layout layout; // `elements` counts those that have come
    const uint64_t *offsets;
    sf_device *host;
    sf_device *device; // if not NULL, it runs the strategy, and every result is checked
    sf_segment_strategy strategy;

    number_list results;
    bool is_wrong;

    uint64_t result_room;
    char *window[SF_MAX_INPUTS];
    uint64_t window_start, window_room; // in elements
    sf_running *open;                   // the totals of segments that outgrew the window
} segment_stream;

sf_status segment_stream_add(segment_stream *stream, const void *const inputs[SF_MAX_INPUTS],
                             uint64_t count, bool is_last);
void segment_stream_release(segment_stream *stream);
