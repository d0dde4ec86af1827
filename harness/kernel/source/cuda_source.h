// One kernel of a CUDA file, with just the declarations that it needs. The rest of the file may be
// host code, or lack its headers.
#pragma once

#include "harness/kernel/source/kernel_text.h"
#include "kernels/runtime/status.h"

// SF_DEVICE_ERROR, with its log, if the preprocessor refuses the text.
sf_status cuda_kernel_extract(const cuda_request *request, kernel_text *kernel);
