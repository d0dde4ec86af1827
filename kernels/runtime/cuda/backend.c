// The CUDA back end, on the driver API. It works in the device's primary context, which libraries
// built on the runtime API share.
#include "kernels/runtime/cuda/launch.h"
#include "kernels/runtime/cuda_text.h"
#include "kernels/runtime/cuda_typical.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int attribute(CUdevice device, CUdevice_attribute which) {
    int value = 0;
    sf_cuda.DeviceGetAttribute(&value, which, device);
    return value;
}

static sf_status cuda_count(unsigned *count) {
    int found = 0;
    SF_TRY(sf_cuda_load());
    SF_TRY(SF_CUDA(DeviceGetCount, &found));
    *count = (unsigned)found;
    return found ? SF_OK : sf_cuda_check(CUDA_ERROR_NO_DEVICE, "cuDeviceGetCount");
}

// Above any device of OpenCL's, which lists the same GPUs with fewer features.
static double cuda_merit(unsigned index) {
    CUdevice device = 0;
    sf_cuda.DeviceGet(&device, (int)index);
    return 4 + attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT) / 1e4;
}

static unsigned optional_features(const sf_cuda_state *state) {
    int architecture = state->compiler.architecture;
    unsigned features = (architecture >= 60 ? SF_FEATURE_ATOMIC_F64 : 0) |
                        (architecture >= 80 ? SF_FEATURE_REDUX : 0) |
                        (sf_cuda.GraphInstantiateWithFlags ? SF_FEATURE_GRAPHS : 0);
    if (attribute(state->device, CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH) &&
        state->compiler.headers[0])
        features |= SF_FEATURE_COOPERATIVE;
    if (attribute(state->device, CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH) && architecture >= 90 &&
        sf_cuda.LaunchKernelEx)
        features |= SF_FEATURE_CLUSTERS;
    return features;
}

static sf_status describe(const sf_cuda_state *state, sf_device_info *info) {
    CUdevice device = state->device;
    size_t memory = 0;
    SF_TRY(SF_CUDA(DeviceGetName, info->name, sizeof info->name, device));
    SF_TRY(SF_CUDA(DeviceTotalMem, &memory, device));
    snprintf(info->driver, sizeof info->driver, "CUDA %d.%d, NVRTC %d.%d, %s_%d",
             sf_cuda.version / 1000, sf_cuda.version % 1000 / 10, state->compiler.major,
             state->compiler.minor, state->compiler.makes_ptx ? "compute" : "sm",
             state->compiler.architecture);
    const sf_device_info *typical = &sf_cuda_backend.typical;
    info->is_simulated = strcasestr(info->name, "simulator");
    info->features = typical->features | optional_features(state);
    info->lanes = typical->lanes;
    info->warp_width = typical->warp_width;
    info->vector_width = typical->vector_width;
    info->compute_units = attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    info->threads_per_unit = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
    info->max_group_size = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    info->max_groups = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X);
    info->max_threads = UINT64_MAX;
    info->local_memory_bytes = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK);
    info->cache_bytes = attribute(device, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
    info->has_watchdog = attribute(device, CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT);
    info->has_ecc = attribute(device, CU_DEVICE_ATTRIBUTE_ECC_ENABLED);
    info->clock_mhz = attribute(device, CU_DEVICE_ATTRIBUTE_CLOCK_RATE) / 1000;
    info->memory_clock_mhz = attribute(device, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE) / 1000;
    FILE *module = fopen("/sys/module/nvidia/version", "re");
    if (module) {
        if (fscanf(module, "%23s", info->driver_release) != 1)
            info->driver_release[0] = '\0';
        fclose(module);
    }
    info->memory_bytes = info->max_buffer_bytes = memory;
    return SF_OK;
}

static sf_status get_to_know(sf_device *device, CUdevice which) {
    sf_cuda_state *state = device->state = calloc(1, sizeof *state);
    if (!state)
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    state->device = which;
    int architecture = 10 * attribute(which, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                       attribute(which, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    SF_TRY(sf_nvrtc_open(sf_cuda.version, architecture, &state->compiler));
    return describe(state, &device->info);
}

static sf_status cuda_open(sf_device *device, unsigned index) {
    CUdevice which;
    CUcontext context;
    CUstream stream;
    SF_TRY(SF_CUDA(DeviceGet, &which, (int)index));
    SF_TRY(get_to_know(device, which));
    sf_cuda_state *state = device->state;
    SF_TRY(SF_CUDA(DevicePrimaryCtxRetain, &context, which));
    device->native = (sf_native){&state->device, context, NULL};
    SF_TRY(sf_cuda_enter(device));
    SF_TRY(SF_CUDA(StreamCreate, &stream, CU_STREAM_NON_BLOCKING));
    device->native.queue = stream;
    SF_TRY(SF_CUDA(EventCreate, &state->first_launch, CU_EVENT_DEFAULT));
    return SF_CUDA(EventCreate, &state->last_launch, CU_EVENT_DEFAULT);
}

// It has no timer.
static sf_status cuda_adopt(sf_device *device, void *stream) {
    CUdevice which;
    CUcontext context;
    SF_TRY(SF_CUDA(StreamGetCtx, stream, &context));
    SF_TRY(SF_CUDA(CtxSetCurrent, context));
    SF_TRY(SF_CUDA(CtxGetDevice, &which));
    SF_TRY(get_to_know(device, which));
    sf_cuda_state *state = device->state;
    device->native = (sf_native){&state->device, context, stream};
    return SF_OK;
}

// Releasing ignores failures: it follows other failures, whose message has to survive.
static void cuda_close(sf_device *device) {
    sf_cuda_state *state = device->state;
    if (device->native.context) {
        sf_cuda.CtxSetCurrent(device->native.context);
        sf_cuda_release_ring(&state->ring);
    }
    if (device->native.context && !device->is_adopted) {
        if (state->first_launch)
            sf_cuda.EventDestroy(state->first_launch);
        if (state->last_launch)
            sf_cuda.EventDestroy(state->last_launch);
        if (device->native.queue)
            sf_cuda.StreamDestroy(device->native.queue);
        sf_cuda.DevicePrimaryCtxRelease(state->device);
    }
    free(state);
}

static void *cuda_current_context(void) {
    CUcontext context = NULL;
    sf_cuda.CtxGetCurrent(&context);
    return context;
}

static void cuda_make_current(void *context) { sf_cuda.CtxSetCurrent(context); }

// Pinned host memory that kernels write directly, which saves a copy after every run.
static sf_status allocate_pinned(sf_buffer *buffer, CUdeviceptr *address) {
    SF_TRY(SF_CUDA(MemHostAlloc, &buffer->mapped, buffer->bytes, CU_MEMHOSTALLOC_DEVICEMAP));
    sf_status status = SF_CUDA(MemHostGetDevicePointer, address, buffer->mapped, 0);
    if (status != SF_OK)
        sf_cuda.MemFreeHost(buffer->mapped);
    return status;
}

static sf_status cuda_allocate(sf_buffer *buffer, sf_memory memory) {
    CUdeviceptr address = 0;
    SF_TRY(sf_cuda_enter(buffer->device));
    sf_status status = memory == SF_MEMORY_RESULT ? allocate_pinned(buffer, &address)
                                                  : SF_CUDA(MemAlloc, &address, buffer->bytes);
    size_t unused = 0;
    size_t total = 0;
    if (status == SF_NO_MEMORY && sf_cuda.MemGetInfo(&unused, &total) == CUDA_SUCCESS)
        sf_set_error("%s: %zu MiB are needed, and %zu of %zu are free", sf_last_error(),
                     (size_t)buffer->bytes >> 20, unused >> 20, total >> 20);
    if (status == SF_OK)
        buffer->handle = (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
    return status;
}

static void cuda_release(sf_buffer *buffer) {
    sf_cuda.CtxSetCurrent(buffer->device->native.context);
    if (buffer->mapped)
        sf_cuda.MemFreeHost(buffer->mapped);
    else
        sf_cuda.MemFree(sf_cuda_address(buffer));
}

static sf_status cuda_fill(const sf_buffer *buffer, uint32_t word) {
    SF_TRY(sf_cuda_enter(buffer->device));
    return SF_CUDA(MemsetD32Async, sf_cuda_address(buffer), word, buffer->bytes / sizeof word,
                   buffer->device->native.queue);
}

static sf_status cuda_build(sf_device *device, const char *source, void **program) {
    sf_image image;
    CUmodule module = NULL;
    SF_TRY(sf_cuda_enter(device));
    SF_TRY(sf_nvrtc_compile_cached(&((sf_cuda_state *)device->state)->compiler, source, &image));
    sf_status status = SF_CUDA(ModuleLoadData, &module, image.bytes);
    free(image.bytes);
    *program = module;
    return status;
}

static void cuda_release_program(sf_device *device, void *program) {
    sf_cuda.CtxSetCurrent(device->native.context);
    sf_cuda.ModuleUnload(program);
}

static sf_status cuda_find_kernel(sf_device *device, void *program, const char *name,
                                  unsigned group_size, sf_kernel *kernel) {
    CUfunction function;
    int limit = 0;
    int per_unit = 0;
    SF_TRY(sf_cuda_enter(device));
    SF_TRY(SF_CUDA(ModuleGetFunction, &function, program, name));
    SF_TRY(SF_CUDA(FuncGetAttribute, &limit, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function));
    SF_TRY(SF_CUDA(OccupancyMaxActiveBlocksPerMultiprocessor, &per_unit, function, (int)group_size,
                   0));
    *kernel =
        (sf_kernel){function, (unsigned)limit, (unsigned)per_unit * device->info.compute_units,
                    .warp_width = device->info.warp_width};
    return SF_OK;
}

const sf_backend sf_cuda_backend = {
    .name = "cuda",
    .typical = SF_TYPICAL_CUDA_DEVICE,
    .optional_features = SF_OPTIONAL_CUDA_FEATURES,
    .count = cuda_count,
    .merit = cuda_merit,
    .open = cuda_open,
    .adopt = cuda_adopt,
    .close = cuda_close,
    .current_context = cuda_current_context,
    .make_current = cuda_make_current,
    .wait_for_caller = sf_cuda_wait_for_caller,
    .allocate = cuda_allocate,
    .release = cuda_release,
    .write = sf_cuda_write,
    .read = sf_cuda_read,
    .fill = cuda_fill,
    .build = cuda_build,
    .build_plain = sf_cuda_build_plain,
    .release_program = cuda_release_program,
    .find_kernel = cuda_find_kernel,
    .launch = sf_cuda_launch,
    .finish = sf_cuda_finish,
    .mark = sf_cuda_mark,
    .elapsed = sf_cuda_elapsed,
    .start_recording = sf_cuda_start_recording,
    .stop_recording = sf_cuda_stop_recording,
    .replay = sf_cuda_replay,
    .discard = sf_cuda_discard,
};
