// Copies between the host's memory and the GPU's.
#pragma once

#include "kernels/runtime/backend.h"
#include "kernels/runtime/cuda/driver.h"

enum { SF_RING_SLOTS = 4 };

// Pinned memory, which long copies pass through. It starts as zeros.
typedef struct {
    char *memory;
    CUevent copied[SF_RING_SLOTS]; // each follows the latest copy from or to its slot
    unsigned turn;
} sf_cuda_ring;

static inline CUdeviceptr sf_cuda_address(const sf_buffer *buffer) {
    return (CUdeviceptr)(uintptr_t)buffer->handle + buffer->offset;
}

sf_status sf_cuda_write(const sf_buffer *buffer, const void *source, uint64_t bytes);
sf_status sf_cuda_read(const sf_buffer *buffer, void *target, uint64_t bytes);
void sf_cuda_release_ring(sf_cuda_ring *ring);
