// CUB's inclusive sum, whose `result` is an array like its input.
#include "harness/experiments/peers/cub_common.h"
#include "harness/experiments/peers/module.h"

#include <cub/device/device_scan.cuh>

namespace {

struct scratch {
    void *memory;
    size_t bytes;
};

// With no scratch memory yet, CUB only says how much it needs.
template <typename Element> cudaError_t scan(const peer_call *call) {
    scratch *space = static_cast<scratch *>(call->state);
    return cub::DeviceScan::InclusiveSum(
        space->memory, space->bytes, static_cast<const Element *>(call->input),
        static_cast<Element *>(call->result), static_cast<int>(call->count),
        static_cast<cudaStream_t>(call->native.queue));
}

cudaError_t dispatch(const peer_call *call) {
    return call->type == SF_F32   ? scan<float>(call)
           : call->type == SF_F64 ? scan<double>(call)
                                  : scan<long long>(call);
}

const char *prepare(peer_call *call) {
    scratch *space = new scratch();
    call->state = space;
    cudaError_t error = cudaSetDevice(*static_cast<int *>(call->native.device));
    if (error == cudaSuccess)
        error = dispatch(call);
    if (error == cudaSuccess)
        error = cudaMalloc(&space->memory, space->bytes);
    return failure(error);
}

const char *run(peer_call *call) { return failure(dispatch(call)); }

void release(peer_call *call) {
    scratch *space = static_cast<scratch *>(call->state);
    if (space)
        cudaFree(space->memory);
    delete space;
}

} // namespace

PEER_MODULE = {version, PEER_RESULT_ON_DEVICE, prepare, run, release};
