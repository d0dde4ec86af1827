// The stand-in driver's device, context and modules.
#include "tests/cuda/simulator/image.h"
#include "tests/cuda/simulator/simulator.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct CUctx_st {
    int references;
    CUresult error;
};

struct CUmod_st {
    void *program;
    struct {
        char name[sizeof((module_image *)0)->kernels->name];
        struct CUfunc_st function;
    } kernels[MOST_KERNELS];
};

sf_device *simulated_gpu;
static struct CUctx_st primary;
static struct CUctx_st foreign; // stands for any context that the caller has made; it runs nothing
static _Thread_local CUcontext current;

static long setting(const char *name, long usual) {
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : usual;
}

static int architecture(void) { return (int)setting("SIMULATOR_ARCHITECTURE", 90); }

CUresult cuInit(unsigned flags) {
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (visible && !*visible)
        return CUDA_ERROR_NO_DEVICE;
    if (flags)
        return CUDA_ERROR_INVALID_VALUE;
    return simulated_gpu || sf_device_open("sim", &simulated_gpu) == SF_OK
               ? CUDA_SUCCESS
               : explain(CUDA_ERROR_NO_DEVICE);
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
        NAME(CUDA_ERROR_LAUNCH_FAILED),
        NAME(CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE),
        NAME(CUDA_ERROR_INVALID_CLUSTER_SIZE),
        NAME(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED)};
    *name = names[error];
    return *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult error, const char **text) { return cuGetErrorName(error, text); }

static CUresult check_device(CUdevice device) {
    if (!simulated_gpu)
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
        [CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR] = THREADS_PER_MULTIPROCESSOR,
        [CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT] = getenv("SIMULATOR_WATCHDOG") != NULL,
        [CU_DEVICE_ATTRIBUTE_CLOCK_RATE] = 1500000,
        [CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE] = 2500000,
        [CU_DEVICE_ATTRIBUTE_ECC_ENABLED] = 1,
        [CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X] = INT32_MAX,
        [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK] = SYNCFOLD_SHARED_BYTES,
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

CUresult cuCtxSynchronize(void) {
    log_call(LOG_WAIT);
    return current == &foreign ? CUDA_SUCCESS : drain_queue();
}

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

void ruin_context(CUresult error) { primary.error = error; }

CUresult explain(CUresult error) {
    fprintf(stderr, "stand-in driver: %s\n", sf_last_error());
    return error;
}

// A template's instances have mangled names, and nobody asks for them.
static void find_kernels(const module_image *image, CUmodule module) {
    for (size_t i = 0; i < MOST_KERNELS && *image->kernels[i].name; i++) {
        const char *name = image->kernels[i].name;
        CUfunction function = &module->kernels[i].function;
        if (sf_sim_backend.find_kernel(simulated_gpu, module->program, name, 0,
                                       &function->kernel) != SF_OK)
            continue;
        memcpy(module->kernels[i].name, name, sizeof image->kernels->name);
        function->kernel.max_group_size = image->kernels[i].max_threads;
        function->described = sf_sim_module_kernel(module->program, name);
    }
}

CUresult cuModuleLoadData(CUmodule *module, const void *bytes) {
    const module_image *image = bytes;
    void *program;
    TRY(check_context());
    if (strcmp(image->magic, IMAGE_MAGIC) != 0)
        return CUDA_ERROR_INVALID_IMAGE;
    if (image->architecture > architecture() ||
        (!image->is_ptx && image->architecture / 10 != architecture() / 10))
        return CUDA_ERROR_NO_BINARY_FOR_GPU;
    if (sf_sim_backend.build(simulated_gpu, image->text, &program) != SF_OK)
        return explain(CUDA_ERROR_INVALID_IMAGE);
    *module = calloc(1, sizeof **module);
    (*module)->program = program;
    find_kernels(image, *module);
    return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module) {
    drain_queue();
    for (size_t i = 0; i < MOST_KERNELS; i++)
        sf_sim_backend.release_kernel(&module->kernels[i].function.kernel);
    sf_sim_backend.release_program(simulated_gpu, module->program);
    free(module);
    return check_context();
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    TRY(check_context());
    for (size_t i = 0; i < MOST_KERNELS; i++) {
        *function = &module->kernels[i].function;
        if (strcmp(module->kernels[i].name, name) == 0)
            return CUDA_SUCCESS;
    }
    return CUDA_ERROR_NOT_FOUND;
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
    TRY(check_context());
    *value = (int)function->kernel.max_group_size;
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
