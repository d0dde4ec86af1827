#include "harness/kernel/control.h"

#include "harness/base/support.h"

#include <glib.h>
#include <string.h>

#define OPENCL_TEXT                                                                                \
    "kernel void control%u(global const T *in, global T *out, uint n) {\n"                         \
    "    if (get_local_id(0) == 0)\n"                                                              \
    "        out[get_group_id(0)] = in[0];\n"                                                      \
    "}\n"
#define CUDA_TEXT                                                                                  \
    "__global__ void control%u(const T *in, T *out, unsigned n) {\n"                               \
    "    if (threadIdx.x == 0)\n"                                                                  \
    "        out[blockIdx.x] = in[0];\n"                                                           \
    "}\n"

kernel_file control_kernel_for(const kernel_file *file) {
    bool is_cuda = strcmp(kernel_file_backend(file), "cuda") == 0;
    return (kernel_file){format_text("%s", file->label),
                         format_text(is_cuda ? CUDA_TEXT : OPENCL_TEXT, g_random_int()),
                         .items = file->items, .group_size = file->group_size};
}
