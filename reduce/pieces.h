// Brings host memory of any length to a device, in pieces that fit it.
#pragma once

#include "kernels/runtime/device.h"
#include "sync/operator.h"

// The longest piece. It depends on the device alone, so that bits repeat.
uint64_t sf_piece_limit(const sf_device_info *device, const sf_operator *op);

typedef sf_status sf_piece_handler(void *context, const sf_buffer *inputs, uint64_t count);

// Calls `handle` for each piece in order; not at all for an empty input.
sf_status sf_for_each_piece(sf_device *device, const sf_operator *op, const void *const *inputs,
                            uint64_t count, sf_piece_handler *handle, void *context);
