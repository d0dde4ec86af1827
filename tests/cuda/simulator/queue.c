// The stand-in driver's streams, events and graphs. Nothing runs before something waits for it.
#include "tests/cuda/simulator/simulator.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct CUstream_st {
    bool alive;
};

struct CUevent_st {
    enum { NEVER_RECORDED, QUEUED, REACHED } state;
    double milliseconds;
    bool has_clock;
};

enum { MOST_ARGUMENT_BYTES = 64 };

typedef struct work {
    struct work *next;
    CUstream stream;
    CUevent event; // or else
    sf_launch launch;
    _Alignas(16) char arguments[SF_MAX_ARGUMENTS][MOST_ARGUMENT_BYTES];
    unsigned *words; // or else these are filled
    unsigned word;
    size_t word_count;
    void *target; // or else these are copied
    const void *source;
    size_t bytes;
} work;

static work *first;
static work **last = &first;

struct CUgraph_st {
    size_t count;
    work launches[64];
};

static CUgraph capture; // takes the launches while there is one

static char calls[4096];
static size_t call_count;

void log_call(char letter) {
    FILE *file = getenv("SIMULATOR_LOG") ? fopen(getenv("SIMULATOR_LOG"), "a") : NULL;
    if (file) {
        fputc(letter, file);
        fclose(file);
    }
    if (call_count < sizeof calls - 1)
        calls[call_count++] = letter;
}

const char *simulator_take_log(void) {
    calls[call_count] = '\0';
    call_count = 0;
    return calls;
}

static CUresult enqueue(work item, CUstream stream) {
    if (capture && capture->count == sizeof capture->launches / sizeof item)
        return CUDA_ERROR_OUT_OF_MEMORY;
    if (capture) {
        capture->launches[capture->count++] = item;
        return CUDA_SUCCESS;
    }
    item.stream = stream;
    item.next = NULL;
    *last = malloc(sizeof item);
    **last = item;
    last = &(*last)->next;
    return CUDA_SUCCESS;
}

static void run_kernel(work *item) {
    sf_sim_report *report = sf_sim_report_of(simulated_gpu);
    report->finding_count = 0;
    for (size_t i = 0; i < SF_MAX_ARGUMENTS && item->launch.arguments[i].bytes; i++)
        item->launch.arguments[i].value = item->arguments[i];
    if (sf_device_launch(simulated_gpu, &item->launch) == SF_OK)
        return;
    size_t count = report->finding_count;
    bool is_illegal = count && report->findings[count - 1].kind == SF_SIM_BAD_ACCESS;
    ruin_context(explain(is_illegal ? CUDA_ERROR_ILLEGAL_ADDRESS : CUDA_ERROR_LAUNCH_FAILED));
}

static void perform(work *item) {
    if (item->event) {
        struct timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
        item->event->state = REACHED;
        item->event->milliseconds = 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
        return;
    }
    open_memory();
    for (size_t i = 0; i < item->word_count; i++)
        item->words[i] = item->word;
    if (item->bytes)
        memcpy(item->target, item->source, item->bytes);
    if (item->launch.kernel)
        run_kernel(item);
    close_memory();
}

// Runs the work of one stream, or with NULL of all. No stream waits for another.
static CUresult drain(const CUstream *only) {
    for (last = &first; *last;) {
        work *item = *last;
        if (only && item->stream != *only) {
            last = &item->next;
            continue;
        }
        *last = item->next;
        if (check_context() == CUDA_SUCCESS)
            perform(item);
        free(item);
    }
    return check_context();
}

CUresult drain_queue(void) { return drain(NULL); }

static CUresult check_handle(CUstream stream) {
    TRY(check_context());
    return !stream || stream->alive ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

CUresult check_stream(CUstream stream) {
    return capture ? CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED : check_handle(stream);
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
    log_call(LOG_WAIT);
    return drain(&stream);
}

CUresult queue_copy(void *target, const void *source, size_t bytes, bool is_pinned,
                    CUstream stream) {
    TRY(check_stream(stream));
    TRY(enqueue((work){.target = target, .source = source, .bytes = bytes}, stream));
    return is_pinned ? CUDA_SUCCESS : drain(&stream);
}

CUresult cuStreamDestroy(CUstream stream) {
    free(stream);
    return drain_queue();
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
    TRY(check_context());
    if (flags != CU_EVENT_DEFAULT && flags != CU_EVENT_DISABLE_TIMING)
        return CUDA_ERROR_INVALID_VALUE;
    *event = calloc(1, sizeof **event);
    (*event)->has_clock = flags == CU_EVENT_DEFAULT;
    return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
    TRY(check_stream(stream));
    event->state = QUEUED;
    if (event->has_clock)
        log_call(LOG_CLOCK);
    return enqueue((work){.event = event}, stream);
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
    TRY(check_handle(stream));
    if (address % sizeof word || !is_allocated(address, count * sizeof word))
        return CUDA_ERROR_INVALID_VALUE;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return enqueue((work){.words = (unsigned *)address, .word = word, .word_count = count}, stream);
}

// The simulated GPU's grids and blocks have two dimensions.
static CUresult check_shape(CUfunction function, const CUlaunchConfig *shape, bool cooperative) {
    unsigned long threads = (unsigned long)shape->blockDimX * shape->blockDimY;
    unsigned long blocks = (unsigned long)shape->gridDimX * shape->gridDimY;
    if (!blocks || shape->gridDimX > INT32_MAX || shape->gridDimY > 65535 || shape->gridDimZ != 1 ||
        !threads || threads > function->kernel.max_group_size || shape->blockDimZ != 1 ||
        shape->sharedMemBytes > SYNCFOLD_SHARED_BYTES)
        return CUDA_ERROR_INVALID_VALUE;
    int resident;
    TRY(cuOccupancyMaxActiveBlocksPerMultiprocessor(&resident, function, (int)threads, 0));
    return cooperative && blocks > (size_t)resident * MULTIPROCESSORS
               ? CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE
               : CUDA_SUCCESS;
}

static CUresult describe(CUfunction function, const CUlaunchConfig *shape, bool cooperative,
                         void **arguments, work *item) {
    TRY(check_shape(function, shape, cooperative));
    *item = (work){.launch = {&function->kernel,
                              {shape->gridDimX, shape->gridDimY},
                              {shape->blockDimX, shape->blockDimY},
                              .cooperative = cooperative,
                              .cluster_size = shape->attrs ? shape->attrs->value.clusterDim.x : 0,
                              .local_bytes = shape->sharedMemBytes}};
    for (unsigned i = 0; i < function->described->argument_count; i++) {
        item->launch.arguments[i].bytes = function->described->argument_bytes[i];
        memcpy(item->arguments[i], arguments[i], item->launch.arguments[i].bytes);
    }
    return CUDA_SUCCESS;
}

static CUresult launch(CUfunction function, const CUlaunchConfig *shape, bool cooperative,
                       void **arguments) {
    work item;
    TRY(check_handle(shape->hStream));
    TRY(describe(function, shape, cooperative, arguments, &item));
    log_call(LOG_LAUNCH);
    return enqueue(item, shape->hStream);
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **arguments, void **extra) {
    CUlaunchConfig shape = {grid_x,  grid_y,  grid_z,       block_x,
                            block_y, block_z, shared_bytes, .hStream = stream};
    return extra ? CUDA_ERROR_INVALID_VALUE : launch(function, &shape, false, arguments);
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned grid_x, unsigned grid_y,
                                   unsigned grid_z, unsigned block_x, unsigned block_y,
                                   unsigned block_z, unsigned shared_bytes, CUstream stream,
                                   void **arguments) {
    CUlaunchConfig shape = {grid_x,  grid_y,  grid_z,       block_x,
                            block_y, block_z, shared_bytes, .hStream = stream};
    return launch(function, &shape, true, arguments);
}

// Only with clusters along x.
CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **arguments,
                          void **extra) {
    if (extra || config->numAttrs != 1 ||
        config->attrs->id != CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION)
        return CUDA_ERROR_INVALID_VALUE;
    unsigned size = config->attrs->value.clusterDim.x;
    if (!size || size > MAX_CLUSTER || config->gridDimX % size ||
        config->attrs->value.clusterDim.y != 1 || config->attrs->value.clusterDim.z != 1)
        return CUDA_ERROR_INVALID_CLUSTER_SIZE;
    return launch(function, config, false, arguments);
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
    (void)mode;
    TRY(check_stream(stream));
    capture = calloc(1, sizeof *capture);
    return CUDA_SUCCESS;
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph) {
    *graph = capture;
    capture = NULL;
    return *graph ? check_stream(stream) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGraphCreate(CUgraph *graph, unsigned flags) {
    *graph = flags ? NULL : calloc(1, sizeof **graph);
    return flags ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}

// Only in a chain. The header has renamed this form, which every driver exports.
#undef cuGraphAddKernelNode
CUresult cuGraphAddKernelNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *earlier,
                              size_t earlier_count, const CUDA_KERNEL_NODE_PARAMS_v1 *kernel) {
    TRY(check_context());
    work *next = graph->launches + graph->count;
    if (graph->count == sizeof graph->launches / sizeof *next ||
        earlier_count != (graph->count > 0) ||
        (earlier_count && *earlier != (CUgraphNode)(next - 1)))
        return CUDA_ERROR_INVALID_VALUE;
    CUlaunchConfig shape = {kernel->gridDimX,
                            kernel->gridDimY,
                            kernel->gridDimZ,
                            kernel->blockDimX,
                            kernel->blockDimY,
                            kernel->blockDimZ,
                            .sharedMemBytes = kernel->sharedMemBytes};
    TRY(describe(kernel->func, &shape, false, kernel->kernelParams, next));
    *node = (CUgraphNode)next;
    graph->count++;
    return CUDA_SUCCESS;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *runnable, CUgraph graph,
                                     unsigned long long flags) {
    if (flags)
        return CUDA_ERROR_INVALID_VALUE;
    *runnable = memcpy(malloc(sizeof *graph), graph, sizeof *graph);
    return CUDA_SUCCESS;
}

CUresult cuGraphLaunch(CUgraphExec runnable, CUstream stream) {
    TRY(check_stream(stream));
    log_call(LOG_REPLAY);
    for (size_t i = 0; i < ((CUgraph)runnable)->count; i++)
        enqueue(((CUgraph)runnable)->launches[i], stream);
    return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph) {
    free(graph);
    return CUDA_SUCCESS;
}

CUresult cuGraphExecDestroy(CUgraphExec runnable) { return cuGraphDestroy((CUgraph)runnable); }
