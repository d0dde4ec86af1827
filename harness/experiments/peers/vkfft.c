#include "harness/experiments/peers/fft_module.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

// VkFFT makes its groups as large as the device says they may be, and has no setting for that. A
// CPU runtime keeps a whole group's variables on one stack, which PoCL's then overflow. So a CPU
// is described to it with the limits of a GPU.
static cl_int modest_device_info(cl_device_id device, cl_device_info what, size_t bytes,
                                 void *value, size_t *written) {
    enum { LOCAL_BYTES = 32 << 10, GROUP_SIZE = 1024 };
    cl_device_type type = 0;
    clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    cl_int code = clGetDeviceInfo(device, what, bytes, value, written);
    if (code != CL_SUCCESS || !(type & CL_DEVICE_TYPE_CPU))
        return code;
    if (what == CL_DEVICE_LOCAL_MEM_SIZE && *(cl_ulong *)value > LOCAL_BYTES)
        *(cl_ulong *)value = LOCAL_BYTES;
    if (what == CL_DEVICE_MAX_WORK_GROUP_SIZE && *(size_t *)value > GROUP_SIZE)
        *(size_t *)value = GROUP_SIZE;
    return code;
}

#define clGetDeviceInfo modest_device_info
#define VKFFT_BACKEND 3 // OpenCL
#include <vkFFT.h>

// VkFFT keeps the addresses of these, and reads the buffers' handles at each run.
typedef struct {
    VkFFTApplication application;
    bool is_ready;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_mem reals;
    cl_mem spectrum;
    uint64_t real_bytes;
    uint64_t spectrum_bytes;
} transform;

static const char *version(void) {
    static char text[32];
    int number = VkFFTGetVersion();
    snprintf(text, sizeof text, "VkFFT %d.%d.%d", number / 10000, number / 100 % 100, number % 100);
    return text;
}

static const char *failure(VkFFTResult result) {
    static char text[32];
    if (result == VKFFT_ERROR_UNSUPPORTED_FFT_LENGTH_R2C)
        return "it has no real transform of this length";
    snprintf(text, sizeof text, "it gave error %d", result);
    return result == VKFFT_SUCCESS ? NULL : text;
}

static const char *prepare(fft_call *call) {
    transform *own = call->state = malloc(sizeof *own);
    if (!own)
        return "out of host memory";
    uint64_t modes = call->points / 2 + 1;
    *own = (transform){.device = call->native.device,
                       .context = call->native.context,
                       .queue = call->native.queue,
                       .reals = call->reals,
                       .spectrum = call->spectrum,
                       .real_bytes = call->points * sizeof(float),
                       .spectrum_bytes = modes * 2 * sizeof(float)};
    VkFFTConfiguration configuration = {
        .FFTdim = 1,
        .size = {call->points},
        .device = &own->device,
        .context = &own->context,
        .performR2C = 1,
        .useLUT = 1, // a device's own sines may be far less accurate than the error bound assumes
        .isInputFormatted = 1,
        .inverseReturnToInputBuffer = 1,
        .inputBuffer = &own->reals,
        .inputBufferSize = &own->real_bytes,
        .inputBufferStride = {call->points},
        .buffer = &own->spectrum,
        .bufferSize = &own->spectrum_bytes,
        .bufferStride = {modes}};
    VkFFTResult result = initializeVkFFT(&own->application, configuration);
    own->is_ready = result == VKFFT_SUCCESS; // if not, it has cleaned up
    return failure(result);
}

static const char *run(fft_call *call, fft_direction direction) {
    transform *own = call->state;
    own->reals = call->reals;
    own->spectrum = call->spectrum;
    return failure(VkFFTAppend(&own->application, direction == FFT_FORWARD ? -1 : 1,
                               &(VkFFTLaunchParams){.commandQueue = &own->queue}));
}

static void release(fft_call *call) {
    transform *own = call->state;
    if (own && own->is_ready)
        deleteVkFFT(&own->application);
    free(own);
}

FFT_MODULE = {version, prepare, run, release};
