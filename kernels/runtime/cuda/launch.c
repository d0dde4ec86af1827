#include "kernels/runtime/cuda/launch.h"

#include <pthread.h>

// Waiting for a whole context is an error while any of its streams is being recorded.
static pthread_rwlock_t recording_lock = PTHREAD_RWLOCK_INITIALIZER;

static sf_status wait_for_contexts(sf_device *device) {
    CUcontext callers = NULL;
    SF_TRY(SF_CUDA(CtxGetCurrent, &callers));
    if (callers && callers != device->native.context)
        SF_TRY(sf_cuda_check(sf_cuda.CtxSynchronize(), "cuCtxSynchronize"));
    SF_TRY(sf_cuda_enter(device));
    return sf_cuda_check(sf_cuda.CtxSynchronize(), "cuCtxSynchronize");
}

// An adopted stream keeps the order by itself. Our own cannot know which streams the caller used.
sf_status sf_cuda_wait_for_caller(sf_device *device) {
    if (((sf_cuda_state *)device->state)->is_adopted)
        return SF_OK;
    pthread_rwlock_rdlock(&recording_lock);
    sf_status status = wait_for_contexts(device);
    pthread_rwlock_unlock(&recording_lock);
    return status;
}

sf_status sf_cuda_mark(sf_device *device) {
    sf_cuda_state *state = device->state;
    CUevent event = state->has_timed_launch ? state->last_launch : state->first_launch;
    state->has_timed_launch = true;
    state->owes_mark = false;
    SF_TRY(sf_cuda_enter(device));
    return SF_CUDA(EventRecord, event, device->native.queue);
}

// An event between two launches would hold the second back, so the last one waits until here.
sf_status sf_cuda_end_launches(sf_device *device) {
    return ((sf_cuda_state *)device->state)->owes_mark ? sf_cuda_mark(device)
                                                       : sf_cuda_enter(device);
}

sf_status sf_cuda_finish(sf_device *device) {
    SF_TRY(sf_cuda_end_launches(device));
    return SF_CUDA(StreamSynchronize, device->native.queue);
}

static sf_status begin_work(sf_device *device) {
    sf_cuda_state *state = device->state;
    bool is_timed = device->timing && !state->is_recording;
    SF_TRY(is_timed && !state->has_timed_launch ? sf_cuda_mark(device) : sf_cuda_enter(device));
    state->owes_mark |= is_timed;
    return SF_OK;
}

static sf_status enqueue(const sf_launch *launch, CUstream stream, void **arguments) {
    CUfunction function = launch->kernel->handle;
    unsigned columns = (unsigned)launch->groups[0];
    unsigned rows = (unsigned)launch->groups[1];
    const unsigned *size = launch->group_size;
    unsigned shared = (unsigned)launch->local_bytes;
    if (launch->cooperative)
        return SF_CUDA(LaunchCooperativeKernel, function, columns, rows, 1, size[0], size[1], 1,
                       shared, stream, arguments);
    if (!launch->cluster_size)
        return SF_CUDA(LaunchKernel, function, columns, rows, 1, size[0], size[1], 1, shared,
                       stream, arguments, NULL);
    CUlaunchAttribute clusters = {.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
                                  .value.clusterDim = {launch->cluster_size, 1, 1}};
    CUlaunchConfig settings = {columns, rows, 1, size[0], size[1], 1, shared, stream, &clusters, 1};
    return SF_CUDA(LaunchKernelEx, &settings, function, arguments, NULL);
}

sf_status sf_cuda_launch(sf_device *device, const sf_launch *launch, size_t argument_count) {
    void *arguments[SF_MAX_ARGUMENTS];
    uint64_t unused = 0; // the entry of a plain kernel may have more parameters than the kernel
    for (size_t i = 0; i < SF_MAX_ARGUMENTS; i++) {
        const sf_argument *argument = &launch->arguments[i];
        const void *given = argument->buffer ? &argument->buffer->handle : argument->value;
        arguments[i] = i < argument_count ? (void *)given : &unused;
    }
    SF_TRY(begin_work(device));
    return enqueue(launch, device->native.queue, arguments);
}

sf_status sf_cuda_elapsed(sf_device *device, double *nanoseconds) {
    sf_cuda_state *state = device->state;
    float milliseconds = 0;
    if (!state->has_timed_launch)
        return SF_OK;
    sf_status ended = sf_cuda_end_launches(device);
    state->has_timed_launch = false;
    SF_TRY(ended);
    SF_TRY(SF_CUDA(EventSynchronize, state->last_launch));
    SF_TRY(SF_CUDA(EventElapsedTime, &milliseconds, state->first_launch, state->last_launch));
    *nanoseconds = 1e6 * milliseconds;
    return SF_OK;
}

sf_status sf_cuda_start_recording(sf_device *device) {
    SF_TRY(sf_cuda_enter(device));
    pthread_rwlock_wrlock(&recording_lock);
    // Thread-local, so that the caller's other threads may go on using CUDA.
    sf_status status =
        SF_CUDA(StreamBeginCapture, device->native.queue, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL);
    ((sf_cuda_state *)device->state)->is_recording = status == SF_OK;
    if (status != SF_OK)
        pthread_rwlock_unlock(&recording_lock);
    return status;
}

sf_status sf_cuda_stop_recording(sf_device *device, void **recording) {
    CUgraph graph;
    CUgraphExec runnable = NULL;
    ((sf_cuda_state *)device->state)->is_recording = false;
    sf_status status = SF_CUDA(StreamEndCapture, device->native.queue, &graph);
    pthread_rwlock_unlock(&recording_lock);
    SF_TRY(status);
    status = SF_CUDA(GraphInstantiateWithFlags, &runnable, graph, 0);
    sf_cuda.GraphDestroy(graph);
    *recording = runnable;
    return status;
}

sf_status sf_cuda_replay(sf_device *device, void *recording) {
    SF_TRY(begin_work(device));
    return SF_CUDA(GraphLaunch, recording, device->native.queue);
}

void sf_cuda_discard(sf_device *device, void *recording) {
    sf_cuda.CtxSetCurrent(device->native.context);
    sf_cuda.GraphExecDestroy(recording);
}
