// What every NVIDIA GPU has, and what newer ones add. Source can be written for it even by a build
// without the toolkit.
#pragma once

#include "kernels/runtime/device.h"

#define SF_TYPICAL_CUDA_DEVICE                                                                     \
    {                                                                                              \
        .id = "cuda", .prelude = "prelude/cuda.cu",                                                \
        .features = SF_FEATURE_F64 | SF_FEATURE_F32_SUBNORMALS | SF_FEATURE_SHUFFLE |              \
                    SF_FEATURE_DEVICE_FENCE | SF_FEATURE_ATOMIC_64 | SF_FEATURE_ATOMIC_F32,        \
        .lanes = SF_LANES_WARP, .warp_width = 32, .vector_width = 8, .max_group_size = 1024,       \
        .threads_per_unit = 2048, .local_memory_bytes = 48 << 10                                   \
    }

enum {
    SF_OPTIONAL_CUDA_FEATURES = SF_FEATURE_ATOMIC_F64 | SF_FEATURE_REDUX | SF_FEATURE_COOPERATIVE |
                                SF_FEATURE_CLUSTERS | SF_FEATURE_GRAPHS
};
