// What a trace chooses where the user has not: the device, and the smallest run that shows the
// subject's point.
#pragma once

#include "harness/kernel/trace/trace.h"

enum { TRACE_USUAL_SIZE = 16 };

sf_type trace_usual_type(const trace_request *request);
// Whether Oclgrind lacks what it takes.
bool trace_needs_sim(const trace_request *request);

// These set the size and the group size where they are 0.
sf_status trace_fit_variant(trace_request *request);
sf_status trace_fit_kernel(trace_request *request, uint64_t items);
