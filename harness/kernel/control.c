#include "harness/kernel/control.h"

#include "harness/data/values.h"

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
    bool is_cuda = kernel_file_is_cuda(file);
    const char *text = intern_format(is_cuda ? CUDA_TEXT : OPENCL_TEXT, g_random_int());
    return (kernel_file){file->path, is_cuda ? "control.cu" : "control.cl", text, .whole = text,
                         .contract = {.group_size = file->contract.group_size,
                                      .items = MAX(contract_items(&file->contract), 2)}};
}
