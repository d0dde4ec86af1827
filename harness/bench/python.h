// Python's peers. Those of functions run inside this process, on the very same memory as ours.
#pragma once

#include "harness/bench/job.h"

sf_status python_prepare(bench_turn *self);
sf_status python_run(const bench_turn *self, uint64_t calls);
// Copies the latest result into the case's output.
sf_status python_deliver(const bench_turn *self);
void python_release(const bench_turn *self);

// For the `prepare` of a peer that is a whole process: gives the version of its package.
sf_status python_find_package(bench_turn *self);

// The build embeds the files of python/. NULL for any other path.
const char *python_text(const char *path);
