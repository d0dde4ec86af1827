// Takes the place of this folder's other files where the build finds no CUDA toolkit.
#include "kernels/runtime/backend.h"
#include "kernels/runtime/cuda_typical.h"

static sf_status absent_count(unsigned *count) {
    *count = 0;
    return sf_fail(SF_DEVICE_ERROR,
                   "this build found no CUDA toolkit of 11.8 or later; for an NVIDIA GPU, install "
                   "it or set CUDA_HOME, and run make again");
}

const sf_backend sf_cuda_backend = {.name = "cuda",
                                    .typical = SF_TYPICAL_CUDA_DEVICE,
                                    .optional_features = SF_OPTIONAL_CUDA_FEATURES,
                                    .count = absent_count};
