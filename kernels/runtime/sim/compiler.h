// From CUDA text to a shared library for this CPU, in which every access calls the machine.
#pragma once

#include "kernels/runtime/disk_cache.h"

// So much after each __device__ variable belongs to nothing.
enum { SF_SIM_GAP_BYTES = 1024 };
#include "kernels/runtime/status.h"

// SF_DEVICE_ERROR, with the compiler's messages, if the text is at fault. SF_UNSUPPORTED, naming
// it, if the text uses a part of CUDA that the simulated GPU lacks.
sf_status sf_sim_compile(const char *source, sf_image *library);
