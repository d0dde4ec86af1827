// The CUDA back end's launches, their timer, and their recordings as graphs.
#pragma once

#include "kernels/runtime/cuda/compiler.h"
#include "kernels/runtime/cuda/transfer.h"

typedef struct {
    CUdevice device;
    sf_nvrtc compiler;
    sf_cuda_ring ring;
    CUevent first_launch;
    CUevent last_launch;
    bool has_timed_launch;
    bool owes_mark;    // after the latest launch
    CUgraph recording; // takes the launches while there is one
    CUgraphNode latest_node;
} sf_cuda_state;

// The current context belongs to the thread, and the caller may have changed it.
static inline sf_status sf_cuda_enter(const sf_device *device) {
    return SF_CUDA(CtxSetCurrent, device->native.context);
}

sf_status sf_cuda_wait_for_caller(sf_device *device);
sf_status sf_cuda_launch(sf_device *device, const sf_launch *launch, size_t argument_count);
sf_status sf_cuda_mark(sf_device *device);
// Enters the context too. It comes before each wait or copy.
sf_status sf_cuda_end_launches(sf_device *device);
sf_status sf_cuda_finish(sf_device *device);
sf_status sf_cuda_elapsed(sf_device *device, double *nanoseconds);
sf_status sf_cuda_start_recording(sf_device *device);
sf_status sf_cuda_stop_recording(sf_device *device, void **recording);
sf_status sf_cuda_replay(sf_device *device, void *recording);
void sf_cuda_discard(sf_device *device, void *recording);
