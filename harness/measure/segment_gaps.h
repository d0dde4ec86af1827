// Missing values in segments. Leaving one out would move all that follow it, so it becomes a value
// that changes no result.
#pragma once

#include "harness/data/input/operands.h"
#include "harness/measure/segment_stream.h"

// Changes the latest batch, of which `inputs` is one reading.
void neutralize_gaps(const sf_operator *op, const operands *source,
                     const void *const inputs[SF_MAX_INPUTS]);

// A second stream finds the place of each segment's first value for an extreme, and counts the
// values for a sum.
void begin_presence(const sf_operator *op, const segment_stream *model, segment_stream *presence);
sf_status add_presence(segment_stream *presence, const operands *source);

// Moves any index that points at a gap, and fails for an extreme of nothing but gaps.
sf_status pass_over_gaps(const segment_stream *presence, segment_stream *stream);
