// An array that the cells of a batch share, whatever their devices. The host has it; a CPU device
// works on that same memory, and any other gets a copy when it first asks. Poison follows the last
// byte, so that a stray read spoils the result and a stray write is reported.
//
// An input: array_open, fill what array_edit gives, and array_on in each `reset`.
// An output: array_open, array_poison in each `reset`, and array_fetch in each `verify`.
// One that is updated in place: array_write in each `reset`, and array_fetch in each `verify`.
#pragma once

#include "harness/measure/cell.h"

typedef struct {
    uint64_t bytes;
    uint32_t guard; // a poison of its own, as arithmetic would hand on that of an input unchanged
    sf_buffer on_host;
    sf_buffer on_devices[MOST_DEVICES];
    input_kind host_holds, device_holds[MOST_DEVICES]; // INPUT_KINDS for neither
} shared_array;

// It starts as poison. SF_NO_MEMORY if that much is not free at present.
sf_status array_open_as(shared_array *array, sf_device *host, uint64_t bytes, sf_memory memory);
static inline sf_status array_open(shared_array *array, sf_device *host, uint64_t bytes) {
    return array_open_as(array, host, bytes, SF_MEMORY_DEVICE);
}
// Also after a failure, or for one that is all zeros.
void array_close(shared_array *array);

// The host's memory, to be changed. The buffers that devices were given are gone.
void *array_edit(shared_array *array);

// Each of these gives the buffer to run on. The host's `handle` is its address.
sf_status array_on(shared_array *array, sf_device *device, const sf_buffer **buffer);
sf_status array_poison(shared_array *array, sf_device *device, const sf_buffer **buffer);
// Likewise, but the device itself fills it. The host's threads would spin on into the next sample,
// as only a companion's batch dismisses them.
sf_status array_poison_by(shared_array *array, sf_device *device, const sf_buffer **buffer);
sf_status array_write(shared_array *array, sf_device *device, const void *source,
                      const sf_buffer **buffer);

// For an input that is too large to be held twice. `fill` makes it anew, where it lies, if it holds
// the other kind.
typedef sf_status array_filler(const void *context, input_kind kind, const sf_buffer *buffer);
sf_status array_holding(shared_array *array, sf_device *device, input_kind kind, array_filler *fill,
                        const void *context, const sf_buffer **buffer);

// What the device has made of it, in the host's memory. NULL, with sf_last_error, if it cannot be
// read or something was written past its end.
const void *array_fetch(shared_array *array, sf_device *device);
