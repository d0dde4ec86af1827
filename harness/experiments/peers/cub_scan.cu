// CUB's inclusive sum, whose `result` is an array like its input.
#include "harness/experiments/peers/module.h"

#include <cub/device/device_scan.cuh>
#include <cub/version.cuh>

#define AS_TEXT(number) #number
#define VERSION_TEXT(major, minor, patch)                                                          \
    "CUB " AS_TEXT(major) "." AS_TEXT(minor) "." AS_TEXT(patch)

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

const char *failure(cudaError_t error) {
    return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}

const char *version() {
    return VERSION_TEXT(CUB_MAJOR_VERSION, CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION);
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
