// What the companions' cells have in common: kernels, loops on the host, and figures for the row.
#pragma once

#include "harness/base/support.h"
#include "harness/measure/cell.h"
#include "sync/compose.h"
#include "sync/executor.h"

uint64_t size_of(const json_t *key);
sf_type type_of(const json_t *key);

// Compiles the tool's templates behind the device's prelude, once per device and text, and notes
// the group size in `ran`. SF_UNSUPPORTED if the device lacks the type or such groups.
sf_status get_kernel(cell *self, const sf_tool *tool, const char *name, const sf_kernel **kernel);

// Queues a launch in one dimension, as in LAUNCH(device, kernel, 4, 256, SF_VALUE_ARGUMENT(n)).
// With no groups it does nothing, and more than the device takes are SF_UNSUPPORTED.
#define LAUNCH(device, kernel, groups, group_size, ...)                                            \
    sf_enqueue_launch(                                                                             \
        device, &(sf_launch){kernel, {groups, 1}, {group_size, 1}, .arguments = {__VA_ARGS__}})

// Mark one with SF_FOR_EACH_VECTOR_UNIT to have it vectorized for the CPU that it runs on.
typedef void range_work(void *context, uint64_t begin, uint64_t end);

// Covers 0 to `count` with ranges of `grain`, on all cores. `bytes` is as for sf_team_run: from
// 64 MiB on, threads are pinned and take ranges as they get free, which also suits long arithmetic.
void in_threads(range_work *work, void *context, uint64_t count, uint64_t grain, uint64_t bytes);
// The same ranges, which for the variant `serial` run in order on this thread.
void run_host_form(const cell *self, range_work *work, void *context, uint64_t count,
                   uint64_t grain, uint64_t bytes);

// For `verify`; a NaN fails. The row keeps the error that came closest to its bound.
bool is_within_bound(cell *self, const char *what, double error, double bound);

// Sets one of the `counts` of the cell's `metrics`, or of its `ran`, which a wrong row keeps too.
void record_count(json_t *metrics_or_ran, const char *name, uint64_t count);
// Adds a measurement of one part of the cell's time. The row gets the median of each part.
void record_part(cell *self, const char *name, double nanoseconds);
