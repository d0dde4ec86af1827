#include "harness/experiments/peers/cub_common.h"
#include "harness/experiments/peers/segments_module.h"

#include <cub/device/device_segmented_reduce.cuh>

namespace {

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
