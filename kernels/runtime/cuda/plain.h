// A user's CUDA kernel, between the two templates of kernels/templates/plain.
#pragma once

#include "kernels/runtime/backend.h"

sf_status sf_cuda_build_plain(sf_device *device, const sf_plain_source *source,
                              sf_plain_kernel *plain);
