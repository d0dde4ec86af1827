// The stand-in driver's memory. Device addresses are host addresses.
// NOLINTBEGIN(performance-no-int-to-ptr)
#include "tests/cuda/simulator/simulator.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

// Not SF_POISON, or the simulated GPU would miss what the host writes without telling it.
#define FRESH_WORD 0xfdfdfdfdU

typedef struct allocation {
    struct allocation *next;
    sf_buffer buffer; // on pages of its own
    bool pinned;      // host memory, which the host may touch
    bool mapped;
} allocation;

static allocation *allocations;
static size_t used_bytes;

static void protect_all(int protection) {
    for (const allocation *block = allocations; block; block = block->next)
        if (!block->pinned)
            mprotect(block->buffer.handle, block->buffer.bytes, protection);
}

void open_memory(void) { protect_all(PROT_READ | PROT_WRITE); }

void close_memory(void) { protect_all(PROT_NONE); }

bool is_allocated(CUdeviceptr address, size_t bytes) {
    for (const allocation *block = allocations; block; block = block->next)
        if (address >= (CUdeviceptr)block->buffer.handle &&
            address + bytes <= (CUdeviceptr)block->buffer.handle + block->buffer.bytes)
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
    TRY(check_stream(NULL)); // not while a stream is captured
    log_call(LOG_ALLOCATION);
    if (bytes == 0)
        return CUDA_ERROR_INVALID_VALUE;
    if (!pinned && bytes > unused)
        return CUDA_ERROR_OUT_OF_MEMORY;
    // Through the back end itself, which sets no limit.
    sf_buffer buffer = {simulated_gpu, .bytes = bytes};
    if (sf_sim_backend.allocate(&buffer, SF_MEMORY_DEVICE) != SF_OK)
        return CUDA_ERROR_OUT_OF_MEMORY;
    sf_buffer_fill(&buffer, FRESH_WORD);
    allocation *block = malloc(sizeof *block);
    *block = (allocation){allocations, buffer, pinned, mapped};
    allocations = block;
    used_bytes += pinned ? 0 : bytes;
    close_memory();
    *start = block->buffer.handle;
    return CUDA_SUCCESS;
}

static CUresult release(const void *start, bool pinned) {
    drain_queue();
    for (allocation **link = &allocations; *link; link = &(*link)->next) {
        allocation *block = *link;
        if (block->buffer.handle == start && block->pinned == pinned) {
            *link = block->next;
            used_bytes -= pinned ? 0 : block->buffer.bytes;
            sf_buffer_free(&block->buffer);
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

static bool is_pinned(const char *memory) {
    for (const allocation *block = allocations; block; block = block->next)
        if (memory >= (char *)block->buffer.handle &&
            memory < (char *)block->buffer.handle + block->buffer.bytes)
            return block->pinned;
    return false;
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr target, const void *source, size_t bytes, CUstream stream) {
    log_call(is_pinned(source) ? LOG_PINNED_UPLOAD : LOG_UPLOAD);
    return is_allocated(target, bytes)
               ? queue_copy((void *)target, source, bytes, is_pinned(source), stream)
               : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemcpyDtoHAsync(void *target, CUdeviceptr source, size_t bytes, CUstream stream) {
    log_call(LOG_DOWNLOAD);
    return is_allocated(source, bytes)
               ? queue_copy(target, (const void *)source, bytes, is_pinned(target), stream)
               : CUDA_ERROR_INVALID_VALUE;
}
// NOLINTEND(performance-no-int-to-ptr)
