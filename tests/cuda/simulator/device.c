// The simulated driver's device, context and modules.
#include "tests/cuda/simulator/simulator.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct CUctx_st {
    int references;
    CUresult error;
};

struct CUmod_st {
    void *library;
    int file; // stays open, since the loader knows a library by its path
    CUfunction functions;
};

static bool initialized;
static struct CUctx_st primary;
static struct CUctx_st foreign; // stands for any context that the caller has made; it runs nothing
static _Thread_local CUcontext current;

long setting(const char *name, long usual) {
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : usual;
}

static int architecture(void) { return (int)setting("SIMULATOR_ARCHITECTURE", 90); }

CUresult cuInit(unsigned flags) {
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (visible && !*visible)
        return CUDA_ERROR_NO_DEVICE;
    initialized = flags == 0;
    return initialized ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDriverGetVersion(int *version) {
    *version = (int)setting("SIMULATOR_VERSION", CUDA_VERSION);
    return CUDA_SUCCESS;
}

// The real NVRTC asks any driver that it finds for its private tables, and copes with a refusal.
CUresult cuGetExportTable(const void **table, const CUuuid *id) {
    (void)id;
    *table = NULL;
    return CUDA_ERROR_NOT_FOUND;
}

CUresult cuGetErrorName(CUresult error, const char **name) {
#define NAME(constant) [constant] = #constant
    static const char *const names[CUDA_ERROR_UNKNOWN + 1] = {
        NAME(CUDA_ERROR_INVALID_VALUE),
        NAME(CUDA_ERROR_OUT_OF_MEMORY),
        NAME(CUDA_ERROR_NOT_INITIALIZED),
        NAME(CUDA_ERROR_NO_DEVICE),
        NAME(CUDA_ERROR_INVALID_DEVICE),
        NAME(CUDA_ERROR_INVALID_IMAGE),
        NAME(CUDA_ERROR_INVALID_CONTEXT),
        NAME(CUDA_ERROR_NO_BINARY_FOR_GPU),
        NAME(CUDA_ERROR_INVALID_HANDLE),
        NAME(CUDA_ERROR_NOT_FOUND),
        NAME(CUDA_ERROR_NOT_READY),
        NAME(CUDA_ERROR_ILLEGAL_ADDRESS),
        NAME(CUDA_ERROR_MISALIGNED_ADDRESS),
        NAME(CUDA_ERROR_LAUNCH_FAILED),
        NAME(CUDA_ERROR_ILLEGAL_INSTRUCTION),
        NAME(CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE),
        NAME(CUDA_ERROR_INVALID_CLUSTER_SIZE),
        NAME(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED)};
    *name = names[error];
    return *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult error, const char **text) { return cuGetErrorName(error, text); }

static CUresult check_device(CUdevice device) {
    if (!initialized)
        return CUDA_ERROR_NOT_INITIALIZED;
    return device == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuDeviceGetCount(int *count) {
    *count = 1;
    return check_device(0);
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
    *device = ordinal;
    return check_device(ordinal);
}

CUresult cuDeviceGetName(char *name, int length, CUdevice device) {
    snprintf(name, (size_t)length, "CUDA simulator");
    return check_device(device);
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) {
    *bytes = (size_t)setting("SIMULATOR_MEMORY_MIB", 1024) << 20;
    return check_device(device);
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
    const int values[CU_DEVICE_ATTRIBUTE_MAX] = {
        [CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT] = MULTIPROCESSORS,
        [CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = MAX_BLOCK,
        [CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X] = INT32_MAX,
        [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK] = 48 << 10,
        [CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH] = 1,
        [CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH] = architecture() >= 90,
        [CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE] = 1 << 20,
        [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR] = architecture() / 10,
        [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR] = architecture() % 10};
    *value = values[attribute];
    return check_device(device);
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
    TRY(check_device(device));
    primary.references++;
    *context = &primary;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
    TRY(check_device(device));
    if (primary.references == 0)
        return CUDA_ERROR_INVALID_CONTEXT;
    if (--primary.references == 0)
        primary.error = CUDA_SUCCESS;
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
    TRY(check_device(0));
    current = context;
    return !context || context == &primary || context == &foreign ? CUDA_SUCCESS
                                                                  : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult cuCtxGetCurrent(CUcontext *context) {
    *context = current;
    return check_device(0);
}

// The header renames it to a later call with more arguments.
CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device) {
    *context = current = &foreign;
    return flags ? CUDA_ERROR_INVALID_VALUE : check_device(device);
}

CUresult cuCtxSynchronize(void) { return current == &foreign ? CUDA_SUCCESS : drain_queue(); }

CUresult cuCtxGetDevice(CUdevice *device) {
    *device = 0;
    return check_context();
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext *context) {
    *context = stream ? &primary : current;
    return *context ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult check_context(void) {
    return current == &primary && primary.references ? primary.error : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult ruin_context(CUresult error) {
    if (primary.error == CUDA_SUCCESS)
        primary.error = error;
    return primary.error;
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
    const simulated_image *header = image;
    TRY(check_context());
    if (strcmp(header->magic, SIMULATED_MAGIC) != 0)
        return CUDA_ERROR_INVALID_IMAGE;
    if (header->architecture > architecture() ||
        (!header->is_ptx && header->architecture / 10 != architecture() / 10))
        return CUDA_ERROR_NO_BINARY_FOR_GPU;

    char path[32];
    int file = memfd_create("module", MFD_CLOEXEC);
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    void *library =
        write(file, header + 1, header->library_bytes) > 0 ? dlopen(path, RTLD_NOW) : NULL;
    if (!library) {
        fprintf(stderr, "simulated driver: %s\n", dlerror());
        return CUDA_ERROR_INVALID_IMAGE;
    }
    *(simulated_machine **)dlsym(library, "machine") = &the_machine;
    *module = malloc(sizeof **module);
    **module = (struct CUmod_st){library, file, NULL};
    return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module) {
    drain_queue();
    while (module->functions) {
        CUfunction function = module->functions;
        module->functions = function->next;
        free(function);
    }
    dlclose(module->library);
    close(module->file);
    free(module);
    return check_context();
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    TRY(check_context());
    char symbol[256];
    snprintf(symbol, sizeof symbol, "described_%s", name);
    const simulated_kernel *kernel = dlsym(module->library, symbol);
    if (!kernel)
        return CUDA_ERROR_NOT_FOUND;
    *function = malloc(sizeof **function);
    **function =
        (struct CUfunc_st){kernel, dlsym(module->library, "shared_memory_bounds"),
                           module->functions, dlsym(module->library, "has_dynamic_shared") != NULL};
    module->functions = *function;
    return CUDA_SUCCESS;
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
    TRY(check_context());
    *value = (int)function->kernel->max_threads;
    return attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? CUDA_SUCCESS
                                                                : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function,
                                                     int block_size, size_t dynamic_bytes) {
    TRY(check_context());
    if (!function || block_size < 1 || dynamic_bytes)
        return CUDA_ERROR_INVALID_VALUE;
    *blocks = THREADS_PER_MULTIPROCESSOR / block_size;
    *blocks = *blocks < MOST_BLOCKS_PER_MULTIPROCESSOR ? *blocks : MOST_BLOCKS_PER_MULTIPROCESSOR;
    return CUDA_SUCCESS;
}
