// Where the slide and the page go.
#pragma once

#include "harness/kernel/trace/trace.h"

// `place` is a folder, a path without its ending, or NULL for the current folder. Only an earlier
// trace is replaced.
sf_status trace_write_files(const trace *run, const char *place);
