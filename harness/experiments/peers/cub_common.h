// What the peers that call CUB share.
#pragma once

#include <cstdio>
#include <cub/version.cuh>
#include <cuda_runtime.h>

static const char *failure(cudaError_t error) {
    return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}

static const char *version() {
    static char text[32];
    snprintf(text, sizeof text, "CUB %d.%d.%d", CUB_MAJOR_VERSION, CUB_MINOR_VERSION,
             CUB_SUBMINOR_VERSION);
    return text;
}
