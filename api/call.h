// The frame of a public function: checks of its arguments, and the state that it works in.
#pragma once

#include "kernels/runtime/caller.h"
#include "sync/operator.h"

// Arrays may be NULL if they are empty.
#define SF_REQUIRE_ARRAY(pointer, count)                                                           \
    SF_TRY((pointer) || !(count) ? SF_OK                                                           \
                                 : sf_fail(SF_INVALID, "%s: `%s` is NULL", __func__, #pointer))

#define SF_REQUIRE(pointer) SF_REQUIRE_ARRAY(pointer, 1)

// For a function that reads the caller's data.
#define SF_BEGIN_WORK(device)                                                                      \
    SF_KEEP_CALLERS_STATE((device)->backend);                                                      \
    SF_TRY(sf_wait_for_caller(device))

sf_status sf_built_in(sf_op op, sf_type type, const sf_operator **found);

// `count` items of the caller's device memory, which an error calls by `name`.
sf_status sf_borrow_items(sf_device *device, const char *name, const sf_input *place,
                          uint64_t count, size_t item_bytes, sf_buffer *buffer);

// The caller can put its next work behind a queued run only in a queue of its own.
static inline sf_status sf_end_queueing(sf_device *device) {
    return device->is_adopted ? SF_OK : sf_device_finish(device);
}
