// What a device keeps from one reduction of host memory to the next, so that a repeated call
// composes and allocates nothing.
#pragma once

#include "reduce/piece_plan.h"

// One buffer per input, for sf_buffer_show.
sf_status sf_kept_inputs(sf_device *device, sf_buffer **inputs);

// A proven plan for `count` elements or more, valid until the next call. A user's operator is
// copied, and `variant` must be a literal.
sf_status sf_kept_plan(sf_device *device, const sf_operator *op, const char *variant,
                       uint64_t count, sf_piece_plan **plan);

// After a failure, which may have left counters unfinished or be a lack of memory.
void sf_drop_kept(sf_device *device);
