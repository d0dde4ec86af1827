#include "kernels/runtime/cuda/driver.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

enum { OLDEST_DRIVER = 11020 };

sf_cuda_driver sf_cuda;

static pthread_once_t attempted = PTHREAD_ONCE_INIT;
static sf_status outcome;
static char failure[512];

static const char *cause_of(CUresult result) {
    switch (result) {
    case CUDA_ERROR_STUB_LIBRARY:
        return "libcuda.so.1 is the toolkit's stub, not a driver; take its stubs folder out of "
               "LD_LIBRARY_PATH";
    case CUDA_ERROR_NO_DEVICE:
        return "the NVIDIA driver sees no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES";
    case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:
        return "the driver's library and its kernel module differ in version; a reboot usually "
               "cures that";
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
        return "the NVIDIA driver is too old for this NVRTC; update it, or use an older toolkit";
    case CUDA_ERROR_LAUNCH_TIMEOUT:
        return "the display's watchdog stopped a long kernel";
    case CUDA_ERROR_OUT_OF_MEMORY:
        return "out of GPU memory";
    default: {
        const char *description = NULL;
        sf_cuda.GetErrorString(result, &description);
        return description ? description : "the NVIDIA driver failed";
    }
    }
}

sf_status sf_cuda_check(CUresult result, const char *call) {
    if (result == CUDA_SUCCESS)
        return SF_OK;
    const char *name = NULL;
    sf_cuda.GetErrorName(result, &name);
    return sf_fail(result == CUDA_ERROR_OUT_OF_MEMORY ? SF_NO_MEMORY : SF_DEVICE_ERROR,
                   "%s (%s gave %s %d)", cause_of(result), call, name ? name : "error", result);
}

static sf_status load(void) {
    // Never closed: the driver keeps threads.
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library)
        return sf_fail(SF_DEVICE_ERROR, "no NVIDIA driver is installed (%s)", dlerror());
    const char *missing = NULL;
#define RESOLVE(name, suffix, version)                                                             \
    sf_cuda.name = (PFN_cu##name##_v##version)dlsym(library, "cu" #name suffix);                   \
    missing = sf_cuda.name ? missing : "cu" #name suffix;
    SF_CUDA_CALLS(RESOLVE)
    if (missing)
        return sf_fail(SF_DEVICE_ERROR, "the NVIDIA driver is too old: it has no %s", missing);
    SF_NEWER_CUDA_CALLS(RESOLVE)

    SF_TRY(SF_CUDA(Init, 0));
    SF_TRY(SF_CUDA(DriverGetVersion, &sf_cuda.version));
    if (sf_cuda.version < OLDEST_DRIVER)
        return sf_fail(SF_DEVICE_ERROR,
                       "the NVIDIA driver is too old: it supports CUDA %d.%d, and 11.2 is needed",
                       sf_cuda.version / 1000, sf_cuda.version % 1000 / 10);
    return SF_OK;
}

static void load_once(void) {
    outcome = load();
    snprintf(failure, sizeof failure, "%s", sf_last_error());
}

sf_status sf_cuda_load(void) {
    pthread_once(&attempted, load_once);
    return outcome == SF_OK ? SF_OK : sf_fail(SF_DEVICE_ERROR, "%s", failure);
}
