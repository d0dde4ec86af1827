// Where the slide and the page go.
#pragma once

#include "harness/kernel/trace/trace.h"

typedef struct {
    const char *new_folder; // to be made for them; may be NULL
    const char *slide;
    const char *page;
} trace_files;

// `place` is a folder, a path without its ending, or NULL for the current folder. Fails if they
// cannot be written, or would replace anything but an earlier trace.
sf_status trace_choose_files(const char *subject, const char *place, trace_files *files);
sf_status trace_write_files(const trace *run, const trace_files *files);
