#include "kernels/runtime/cuda/launch.h"

// An adopted stream keeps the order by itself. Our own cannot know which streams the caller used.
sf_status sf_cuda_wait_for_caller(sf_device *device) {
    CUcontext callers = NULL;
    if (device->is_adopted)
        return SF_OK;
    SF_TRY(SF_CUDA(CtxGetCurrent, &callers));
    if (callers && callers != device->native.context)
        SF_TRY(sf_cuda_check(sf_cuda.CtxSynchronize(), "cuCtxSynchronize"));
    SF_TRY(sf_cuda_enter(device));
    return sf_cuda_check(sf_cuda.CtxSynchronize(), "cuCtxSynchronize");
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
    SF_TRY(device->timing && !state->has_timed_launch ? sf_cuda_mark(device)
                                                      : sf_cuda_enter(device));
    state->owes_mark |= device->timing;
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

// Node by node, since capturing a stream would get in the way of the caller's other threads.
static sf_status record(sf_cuda_state *state, const sf_launch *launch, void **arguments) {
    if (launch->cooperative || launch->cluster_size)
        return sf_fail(SF_UNSUPPORTED, "only plain launches are recorded");
    CUDA_KERNEL_NODE_PARAMS_v1 node = {launch->kernel->handle,
                                       (unsigned)launch->groups[0],
                                       (unsigned)launch->groups[1],
                                       1,
                                       launch->group_size[0],
                                       launch->group_size[1],
                                       1,
                                       (unsigned)launch->local_bytes,
                                       .kernelParams = arguments};
    CUgraphNode before = state->latest_node;
    return SF_CUDA(GraphAddKernelNode, &state->latest_node, state->recording,
                   before ? &before : NULL, before != NULL, &node);
}

sf_status sf_cuda_launch(sf_device *device, const sf_launch *launch, size_t argument_count) {
    void *arguments[SF_MAX_ARGUMENTS];
    uint64_t unused = 0; // the entry of a plain kernel may have more parameters than the kernel
    for (size_t i = 0; i < SF_MAX_ARGUMENTS; i++) {
        const sf_argument *argument = &launch->arguments[i];
        const void *given = argument->buffer ? &argument->buffer->handle : argument->value;
        arguments[i] = i < argument_count ? (void *)given : &unused;
    }
    if (((sf_cuda_state *)device->state)->recording)
        return record(device->state, launch, arguments);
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
    return SF_CUDA(GraphCreate, &((sf_cuda_state *)device->state)->recording, 0);
}

sf_status sf_cuda_stop_recording(sf_device *device, void **recording) {
    sf_cuda_state *state = device->state;
    CUgraphExec runnable = NULL;
    sf_status status = SF_CUDA(GraphInstantiateWithFlags, &runnable, state->recording, 0);
    sf_cuda.GraphDestroy(state->recording);
    state->recording = NULL;
    state->latest_node = NULL;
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
