// `reduce --axis` and `reduce --segments`, which give a result for each segment.
#pragma once

#include "harness/cli/options.h"
#include "harness/data/input/operands.h"

// Also if it has only --out, which belongs to them.
bool asks_for_segments(const command_line *line);

// Before any input is opened.
sf_status check_segment_options(const command_line *line);

// Reads all of `source`, and writes the results. Of `op`, only the name counts.
sf_status reduce_segments(const command_line *line, const sf_operator *op, operands *source,
                          sf_device *host, bool *is_wrong);
