#include "harness/experiments/peers/segments_module.h"

#include <cstdio>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/version.cuh>

namespace {

const char *failure(cudaError_t error) {
    return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}

const char *version() {
    static char text[32];
    snprintf(text, sizeof text, "CUB %d.%d.%d", CUB_MAJOR_VERSION, CUB_MINOR_VERSION,
             CUB_SUBMINOR_VERSION);
    return text;
}

// With no scratch memory yet, CUB only says how much it needs.
const char *queue(segments_call *call) {
    const long long *offsets = static_cast<const long long *>(call->offsets);
    return failure(cub::DeviceSegmentedReduce::Sum(
        call->scratch, call->scratch_bytes, static_cast<const float *>(call->elements),
        static_cast<float *>(call->results), static_cast<int>(call->segments), offsets, offsets + 1,
        static_cast<cudaStream_t>(call->native.queue)));
}

const char *prepare(segments_call *call) {
    const char *error = failure(cudaSetDevice(*static_cast<int *>(call->native.device)));
    error = error ? error : queue(call);
    return error ? error : failure(cudaMalloc(&call->scratch, call->scratch_bytes + 1));
}

void release(segments_call *call) { cudaFree(call->scratch); }

} // namespace

extern "C" const segments_module syncfold_segments = {version, prepare, queue, release};
