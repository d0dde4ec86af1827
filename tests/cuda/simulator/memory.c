// The simulated driver's memory. Device addresses are host addresses.
// NOLINTBEGIN(performance-no-int-to-ptr)
#include "tests/cuda/simulator/simulator.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

// The real driver promises this alignment and no more. It is the size of the red zones too.
enum { ALIGNMENT = 256 };

typedef struct allocation {
    struct allocation *next;
    unsigned char *start;
    size_t bytes;
    bool pinned; // host memory, which the host may touch
    bool mapped;
} allocation;

static allocation *allocations;
static size_t used_bytes;

static void protect_all(int protection) {
    for (const allocation *block = allocations; block; block = block->next)
        if (!block->pinned)
            mprotect(block->start - ALIGNMENT, block->bytes + 2 * ALIGNMENT, protection);
}

void open_memory(void) { protect_all(PROT_READ | PROT_WRITE); }

CUresult close_memory(void) {
    bool intact = true;
    for (const allocation *block = allocations; block; block = block->next)
        for (size_t i = 0; i < ALIGNMENT; i++)
            intact &= *(block->start - 1 - i) == POISON_BYTE &&
                      block->start[block->bytes + i] == POISON_BYTE;
    protect_all(PROT_NONE);
    return intact ? CUDA_SUCCESS : ruin_context(CUDA_ERROR_ILLEGAL_ADDRESS);
}

bool is_allocated(CUdeviceptr address, size_t bytes) {
    for (const allocation *block = allocations; block; block = block->next)
        if (address >= (CUdeviceptr)block->start &&
            address + bytes <= (CUdeviceptr)block->start + block->bytes)
            return !block->pinned || block->mapped;
    return false;
}

CUresult cuMemGetInfo(size_t *unused, size_t *total) {
    TRY(cuDeviceTotalMem(total, 0));
    *unused = *total / 4 * 3 - used_bytes;
    return check_context();
}

static CUresult allocate(size_t bytes, bool pinned, bool mapped, void **start) {
    size_t unused;
    size_t total;
    TRY(cuMemGetInfo(&unused, &total));
    if (bytes == 0)
        return CUDA_ERROR_INVALID_VALUE;
    if (!pinned && bytes > unused)
        return CUDA_ERROR_OUT_OF_MEMORY;
    unsigned char *pages = mmap(NULL, bytes + 2 * ALIGNMENT, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return CUDA_ERROR_OUT_OF_MEMORY;
    memset(pages, POISON_BYTE, bytes + 2 * ALIGNMENT);
    allocation *block = malloc(sizeof *block);
    *block = (allocation){allocations, pages + ALIGNMENT, bytes, pinned, mapped};
    allocations = block;
    used_bytes += pinned ? 0 : bytes;
    protect_all(PROT_NONE);
    *start = block->start;
    return CUDA_SUCCESS;
}

static CUresult release(const void *start, bool pinned) {
    drain_queue();
    for (allocation **link = &allocations; *link; link = &(*link)->next) {
        allocation *block = *link;
        if (block->start == start && block->pinned == pinned) {
            *link = block->next;
            used_bytes -= pinned ? 0 : block->bytes;
            munmap(block->start - ALIGNMENT, block->bytes + 2 * ALIGNMENT);
            free(block);
            return check_context();
        }
    }
    // The real driver returns an error, which a caller that is cleaning up would not look at.
    abort();
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) {
    void *start;
    TRY(allocate(bytes, false, false, &start));
    *address = (CUdeviceptr)start;
    return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr address) { return release((void *)address, false); }

CUresult cuMemHostAlloc(void **memory, size_t bytes, unsigned flags) {
    return allocate(bytes, true, flags & CU_MEMHOSTALLOC_DEVICEMAP, memory);
}

CUresult cuMemFreeHost(void *memory) { return release(memory, true); }

CUresult cuMemHostGetDevicePointer(CUdeviceptr *address, void *memory, unsigned flags) {
    TRY(check_context());
    *address = (CUdeviceptr)memory;
    return flags == 0 && is_allocated(*address, 1) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

// With pageable host memory the real calls may wait for the stream too.
static CUresult copy(void *target, const void *source, size_t bytes, CUdeviceptr on_device,
                     CUstream stream) {
    TRY(check_stream(stream));
    if (!is_allocated(on_device, bytes))
        return CUDA_ERROR_INVALID_VALUE;
    TRY(cuStreamSynchronize(stream));
    open_memory();
    memcpy(target, source, bytes);
    return close_memory();
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr target, const void *source, size_t bytes, CUstream stream) {
    return copy((void *)target, source, bytes, target, stream);
}

CUresult cuMemcpyDtoHAsync(void *target, CUdeviceptr source, size_t bytes, CUstream stream) {
    return copy(target, (const void *)source, bytes, source, stream);
}
// NOLINTEND(performance-no-int-to-ptr)
