// Where --axis or --segments cuts the input of `reduce`.
#pragma once

#include "harness/cli/options.h"
#include "harness/data/input/operands.h"
#include "harness/measure/segment_stream.h"

typedef struct {
    sf_segment_layout layout; // with UNTIL_THE_END for what the file does not say beforehand
    number_list offsets;
    input_request offsets_request;
    array_shape result_shape; // if the results have several axes
} segment_cuts;

// The caller releases the offsets, even after a failure.
sf_status find_cuts(const command_line *line, const sf_operator *op, const operands *source,
                    segment_cuts *cuts);

// Once the input's length is known.
sf_status check_cuts_fit(const segment_cuts *cuts, const sf_operator *op, uint64_t elements);
