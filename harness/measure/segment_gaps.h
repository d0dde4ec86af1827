// Missing values in segments. Leaving one out would move all that follow it, so it becomes a value
// that changes no result.
#pragma once

#include "harness/data/input/operands.h"
#include "harness/measure/segment_stream.h"

// Changes the latest batch, of which `inputs` is one reading.
void neutralize_gaps(const sf_operator *op, const operands *source,
                     const void *const inputs[SF_MAX_INPUTS]);

// An extreme also needs the first value that each segment has. A second stream finds its place.
void begin_presence(const segment_stream *model, segment_stream *presence);
sf_status add_presence(segment_stream *presence, const operands *source);

// Moves any index that points at a gap, and fails for a segment that has nothing else.
sf_status pass_over_gaps(const segment_stream *presence, segment_stream *stream);
