// For cells with kernels of their own, and for their loops on the host.
#pragma once

#include "harness/base/support.h"
#include "harness/measure/cell.h"
#include "sync/compose.h"
#include "sync/executor.h"

sf_type type_of(const cell_key *key);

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
void run_host_variant(const cell *self, range_work *work, void *context, uint64_t count,
                      uint64_t grain, uint64_t bytes);
