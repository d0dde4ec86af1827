// The simulated driver's streams and events. Nothing runs before something waits for it.
#include "tests/cuda/simulator/simulator.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

struct CUstream_st {
    bool alive;
};

struct CUevent_st {
    enum { NEVER_RECORDED, QUEUED, REACHED } state;
    double milliseconds;
};

typedef struct work {
    struct work *next;
    CUevent event; // or else
    CUfunction function;
    simulated_dim grid, block;
    _Alignas(16) char arguments[SIMULATED_MAX_ARGUMENTS][SIMULATED_ARGUMENT_BYTES];
    unsigned *words; // or else these are filled
    unsigned word;
    size_t word_count;
} work;

static work *first;
static work **last = &first;

static work *enqueue(work item) {
    work *added = *last = malloc(sizeof *added);
    *added = item;
    last = &added->next;
    return added;
}

static CUresult perform(work *item) {
    if (item->event) {
        struct timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
        *item->event =
            (struct CUevent_st){REACHED, 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec};
        return CUDA_SUCCESS;
    }
    void *arguments[SIMULATED_MAX_ARGUMENTS];
    for (int i = 0; i < SIMULATED_MAX_ARGUMENTS; i++)
        arguments[i] = item->arguments[i];
    open_memory();
    for (size_t i = 0; i < item->word_count; i++)
        item->words[i] = item->word;
    if (item->function)
        ruin_context(run_grid(item->function, item->grid, item->block, arguments));
    return close_memory();
}

CUresult drain_queue(void) {
    while (first) {
        work *item = first;
        first = item->next;
        if (check_context() == CUDA_SUCCESS)
            perform(item);
        free(item);
    }
    last = &first;
    return check_context();
}

CUresult check_stream(CUstream stream) {
    TRY(check_context());
    return stream && stream->alive ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
    TRY(check_context());
    if (flags > CU_STREAM_NON_BLOCKING)
        return CUDA_ERROR_INVALID_VALUE;
    *stream = malloc(sizeof **stream);
    (*stream)->alive = true;
    return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream) {
    TRY(check_stream(stream));
    return drain_queue();
}

CUresult cuStreamDestroy(CUstream stream) {
    free(stream);
    return drain_queue();
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
    TRY(check_context());
    if (flags != CU_EVENT_DEFAULT)
        return CUDA_ERROR_INVALID_VALUE;
    *event = calloc(1, sizeof **event);
    return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
    TRY(check_stream(stream));
    event->state = QUEUED;
    enqueue((work){.event = event});
    return CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent event) {
    return event->state == QUEUED ? drain_queue() : check_context();
}

// From 12.8 on the header renames it, and drivers export both names.
#undef cuEventElapsedTime
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
    TRY(check_context());
    if (start->state == NEVER_RECORDED || end->state == NEVER_RECORDED)
        return CUDA_ERROR_INVALID_HANDLE;
    *milliseconds = (float)(end->milliseconds - start->milliseconds);
    return start->state == REACHED && end->state == REACHED ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

CUresult cuEventDestroy(CUevent event) {
    CUresult result = drain_queue();
    free(event);
    return result;
}

CUresult cuMemsetD32Async(CUdeviceptr address, unsigned word, size_t count, CUstream stream) {
    TRY(check_stream(stream));
    if (address % sizeof word || !is_allocated(address, count * sizeof word))
        return CUDA_ERROR_INVALID_VALUE;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    enqueue((work){.words = (unsigned *)address, .word = word, .word_count = count});
    return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **arguments, void **extra) {
    TRY(check_stream(stream));
    const simulated_kernel *kernel = function->kernel;
    unsigned long threads = (unsigned long)block_x * block_y * block_z;
    if (!grid_x || grid_x > INT32_MAX || !grid_y || grid_y > 65535 || !grid_z || grid_z > 65535 ||
        !threads || threads > kernel->max_threads || block_z > 64 || shared_bytes || extra)
        return CUDA_ERROR_INVALID_VALUE;
    work *launch = enqueue((work){.function = function,
                                  .grid = {grid_x, grid_y, grid_z},
                                  .block = {block_x, block_y, block_z}});
    for (unsigned i = 0; i < kernel->argument_count; i++)
        memcpy(launch->arguments[i], arguments[i], kernel->argument_bytes[i]);
    return CUDA_SUCCESS;
}
