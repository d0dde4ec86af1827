// The driver moves pageable memory with one thread, at a fraction of the bus's speed. Here the
// host's cores fill one slot of pinned memory while the GPU empties the others, or runs a kernel.
#include "kernels/runtime/cuda/launch.h"
#include "kernels/runtime/team.h"

#include <string.h>

// Eight threads fill the bus, and more were seen to slow each other.
enum { SLOT_BYTES = 4 << 20, TASK_BYTES = SLOT_BYTES / 8, WORTH_THE_RING_BYTES = 1 << 20 };

typedef struct {
    char *target;
    const char *source;
    uint64_t bytes;
} copy;

static uint64_t part_of(uint64_t bytes, uint64_t at, uint64_t most) {
    return bytes - at < most ? bytes - at : most;
}

static void copy_part(void *context, uint64_t task) {
    const copy *whole = context;
    uint64_t at = task * TASK_BYTES;
    memcpy(whole->target + at, whole->source + at, part_of(whole->bytes, at, TASK_BYTES));
}

static void copy_in_threads(copy whole) {
    sf_team_run(copy_part, &whole, (whole.bytes + TASK_BYTES - 1) / TASK_BYTES, 2 * whole.bytes);
}

static sf_status ring_of(sf_device *device, sf_cuda_ring **found) {
    sf_cuda_ring *ring = *found = &((sf_cuda_state *)device->state)->ring;
    for (int slot = 0; slot < SF_RING_SLOTS; slot++)
        if (!ring->copied[slot])
            SF_TRY(SF_CUDA(EventCreate, &ring->copied[slot], CU_EVENT_DISABLE_TIMING));
    return ring->memory ? SF_OK
                        : SF_CUDA(MemHostAlloc, (void **)&ring->memory,
                                  (size_t)SF_RING_SLOTS * SLOT_BYTES, 0);
}

void sf_cuda_release_ring(sf_cuda_ring *ring) {
    if (ring->memory)
        sf_cuda.MemFreeHost(ring->memory);
    for (int slot = 0; slot < SF_RING_SLOTS && ring->copied[slot]; slot++)
        sf_cuda.EventDestroy(ring->copied[slot]);
}

sf_status sf_cuda_write(const sf_buffer *buffer, const void *source, uint64_t bytes) {
    CUstream stream = buffer->device->native.queue;
    if (buffer->mapped) {
        SF_TRY(sf_cuda_finish(buffer->device));
        memcpy((char *)buffer->mapped + buffer->offset, source, bytes);
        return SF_OK;
    }
    SF_TRY(sf_cuda_end_launches(buffer->device));
    if (bytes < WORTH_THE_RING_BYTES)
        return SF_CUDA(MemcpyHtoDAsync, sf_cuda_address(buffer), source, bytes, stream);
    sf_cuda_ring *ring;
    SF_TRY(ring_of(buffer->device, &ring));
    for (uint64_t at = 0; at < bytes; at += SLOT_BYTES) {
        size_t slot = ring->turn++ % SF_RING_SLOTS;
        copy part = {ring->memory + slot * SLOT_BYTES, (const char *)source + at,
                     part_of(bytes, at, SLOT_BYTES)};
        SF_TRY(SF_CUDA(EventSynchronize, ring->copied[slot]));
        copy_in_threads(part);
        SF_TRY(SF_CUDA(MemcpyHtoDAsync, sf_cuda_address(buffer) + at, part.target, part.bytes,
                       stream));
        SF_TRY(SF_CUDA(EventRecord, ring->copied[slot], stream));
    }
    return SF_OK;
}

// The stream's order keeps these copies behind any upload that still uses a slot.
static sf_status read_through_ring(const sf_buffer *buffer, char *target, uint64_t bytes) {
    CUstream stream = buffer->device->native.queue;
    sf_cuda_ring *ring;
    SF_TRY(ring_of(buffer->device, &ring));
    for (uint64_t at = 0, asked = 0; at < bytes; at += SLOT_BYTES) {
        for (; asked < bytes && (asked - at) / SLOT_BYTES < SF_RING_SLOTS; asked += SLOT_BYTES) {
            size_t slot = asked / SLOT_BYTES % SF_RING_SLOTS;
            SF_TRY(SF_CUDA(MemcpyDtoHAsync, ring->memory + slot * SLOT_BYTES,
                           sf_cuda_address(buffer) + asked, part_of(bytes, asked, SLOT_BYTES),
                           stream));
            SF_TRY(SF_CUDA(EventRecord, ring->copied[slot], stream));
        }
        size_t slot = at / SLOT_BYTES % SF_RING_SLOTS;
        SF_TRY(SF_CUDA(EventSynchronize, ring->copied[slot]));
        copy_in_threads(
            (copy){target + at, ring->memory + slot * SLOT_BYTES, part_of(bytes, at, SLOT_BYTES)});
    }
    return SF_OK;
}

sf_status sf_cuda_read(const sf_buffer *buffer, void *target, uint64_t bytes) {
    if (buffer->mapped) {
        SF_TRY(sf_cuda_finish(buffer->device));
        memcpy(target, (char *)buffer->mapped + buffer->offset, bytes);
        return SF_OK;
    }
    SF_TRY(sf_cuda_end_launches(buffer->device));
    if (bytes >= WORTH_THE_RING_BYTES)
        return read_through_ring(buffer, target, bytes);
    SF_TRY(SF_CUDA(MemcpyDtoHAsync, target, sf_cuda_address(buffer), bytes,
                   buffer->device->native.queue));
    return sf_cuda_finish(buffer->device);
}
