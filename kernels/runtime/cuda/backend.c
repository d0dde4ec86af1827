// The CUDA back end, on the driver API. It works in the device's primary context, which libraries
// built on the runtime API share.
#include "kernels/runtime/backend.h"
#include "kernels/runtime/cuda/compiler.h"
#include "kernels/runtime/cuda/driver.h"
#include "kernels/runtime/cuda/typical.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    CUdevice device;
    sf_nvrtc compiler;
    CUevent first_launch;
    CUevent last_launch;
    bool has_timed_launch;
} cuda_state;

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

// The current context belongs to the thread, and the caller may have changed it.
static sf_status enter(const sf_device *device) {
    return SF_CUDA(CtxSetCurrent, device->native.context);
}

static sf_status describe(const cuda_state *state, sf_device_info *info) {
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
    info->features = typical->features;
    info->lanes = typical->lanes;
    info->warp_width = typical->warp_width;
    info->vector_width = typical->vector_width;
    info->compute_units = attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    info->max_group_size = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    info->max_groups = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X);
    info->max_threads = UINT64_MAX;
    info->local_memory_bytes = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK);
    info->cache_bytes = attribute(device, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
    info->memory_bytes = info->max_buffer_bytes = memory;
    return SF_OK;
}

static sf_status cuda_open(sf_device *device, unsigned index) {
    cuda_state *state = device->state = calloc(1, sizeof *state);
    if (!state)
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    SF_TRY(SF_CUDA(DeviceGet, &state->device, (int)index));
    int architecture = 10 * attribute(state->device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                       attribute(state->device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    SF_TRY(sf_nvrtc_open(sf_cuda.version, architecture, &state->compiler));
    SF_TRY(describe(state, &device->info));

    CUcontext context;
    CUstream stream;
    SF_TRY(SF_CUDA(DevicePrimaryCtxRetain, &context, state->device));
    device->native = (sf_native){&state->device, context, NULL};
    SF_TRY(enter(device));
    SF_TRY(SF_CUDA(StreamCreate, &stream, CU_STREAM_NON_BLOCKING));
    device->native.queue = stream;
    SF_TRY(SF_CUDA(EventCreate, &state->first_launch, CU_EVENT_DEFAULT));
    return SF_CUDA(EventCreate, &state->last_launch, CU_EVENT_DEFAULT);
}

// Releasing ignores failures: it follows other failures, whose message has to survive.
static void cuda_close(sf_device *device) {
    cuda_state *state = device->state;
    if (device->native.context) {
        sf_cuda.CtxSetCurrent(device->native.context);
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

static CUdeviceptr address_of(const sf_buffer *buffer) {
    return (CUdeviceptr)(uintptr_t)buffer->handle + buffer->offset;
}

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
    SF_TRY(enter(buffer->device));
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
        sf_cuda.MemFree(address_of(buffer));
}

static sf_status cuda_finish(sf_device *device) {
    SF_TRY(enter(device));
    return SF_CUDA(StreamSynchronize, device->native.queue);
}

static sf_status cuda_write(const sf_buffer *buffer, const void *source, uint64_t bytes) {
    if (buffer->mapped) {
        SF_TRY(cuda_finish(buffer->device));
        memcpy((char *)buffer->mapped + buffer->offset, source, bytes);
        return SF_OK;
    }
    SF_TRY(enter(buffer->device));
    SF_TRY(
        SF_CUDA(MemcpyHtoDAsync, address_of(buffer), source, bytes, buffer->device->native.queue));
    return cuda_finish(buffer->device);
}

static sf_status cuda_read(const sf_buffer *buffer, void *target, uint64_t bytes) {
    if (buffer->mapped) {
        SF_TRY(cuda_finish(buffer->device));
        memcpy(target, (char *)buffer->mapped + buffer->offset, bytes);
        return SF_OK;
    }
    SF_TRY(enter(buffer->device));
    SF_TRY(
        SF_CUDA(MemcpyDtoHAsync, target, address_of(buffer), bytes, buffer->device->native.queue));
    return cuda_finish(buffer->device);
}

static sf_status cuda_fill(const sf_buffer *buffer, uint32_t word) {
    SF_TRY(enter(buffer->device));
    SF_TRY(SF_CUDA(MemsetD32Async, address_of(buffer), word, buffer->bytes / sizeof word,
                   buffer->device->native.queue));
    return cuda_finish(buffer->device);
}

static sf_status cuda_build(sf_device *device, const char *source, void **program) {
    sf_image image;
    CUmodule module = NULL;
    SF_TRY(enter(device));
    SF_TRY(sf_nvrtc_compile_cached(&((cuda_state *)device->state)->compiler, source, &image));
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
    SF_TRY(enter(device));
    SF_TRY(SF_CUDA(ModuleGetFunction, &function, program, name));
    SF_TRY(SF_CUDA(FuncGetAttribute, &limit, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function));
    SF_TRY(SF_CUDA(OccupancyMaxActiveBlocksPerMultiprocessor, &per_unit, function, (int)group_size,
                   0));
    *kernel = (sf_kernel){function, (unsigned)limit,
                          (unsigned)per_unit * device->info.compute_units, device->info.warp_width};
    return SF_OK;
}

static sf_status cuda_mark(sf_device *device) {
    cuda_state *state = device->state;
    CUevent event = state->has_timed_launch ? state->last_launch : state->first_launch;
    state->has_timed_launch = true;
    SF_TRY(enter(device));
    return SF_CUDA(EventRecord, event, device->native.queue);
}

static sf_status cuda_launch(sf_device *device, const sf_launch *launch, size_t argument_count) {
    cuda_state *state = device->state;
    CUstream stream = device->native.queue;
    void *arguments[SF_MAX_ARGUMENTS];
    for (size_t i = 0; i < argument_count; i++) {
        const sf_argument *argument = &launch->arguments[i];
        arguments[i] = (void *)(argument->buffer ? &argument->buffer->handle : argument->value);
    }
    SF_TRY(enter(device));
    if (!state->has_timed_launch)
        SF_TRY(sf_device_timer_mark(device));
    SF_TRY(SF_CUDA(LaunchKernel, launch->kernel->handle, (unsigned)launch->groups[0],
                   (unsigned)launch->groups[1], 1, launch->group_size[0], launch->group_size[1], 1,
                   0, stream, arguments, NULL));
    return sf_device_timer_mark(device);
}

static sf_status cuda_elapsed(sf_device *device, double *nanoseconds) {
    cuda_state *state = device->state;
    float milliseconds = 0;
    if (!state->has_timed_launch)
        return SF_OK;
    state->has_timed_launch = false;
    SF_TRY(enter(device));
    SF_TRY(SF_CUDA(EventSynchronize, state->last_launch));
    SF_TRY(SF_CUDA(EventElapsedTime, &milliseconds, state->first_launch, state->last_launch));
    *nanoseconds = 1e6 * milliseconds;
    return SF_OK;
}

const sf_backend sf_cuda_backend = {
    .name = "cuda",
    .typical = SF_TYPICAL_CUDA_DEVICE,
    .count = cuda_count,
    .merit = cuda_merit,
    .open = cuda_open,
    .close = cuda_close,
    .allocate = cuda_allocate,
    .release = cuda_release,
    .write = cuda_write,
    .read = cuda_read,
    .fill = cuda_fill,
    .build = cuda_build,
    .release_program = cuda_release_program,
    .find_kernel = cuda_find_kernel,
    .launch = cuda_launch,
    .finish = cuda_finish,
    .mark = cuda_mark,
    .elapsed = cuda_elapsed,
};
