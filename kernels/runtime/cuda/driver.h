// NVIDIA's driver, loaded at run time so that the command starts without it.
#pragma once

#include "kernels/runtime/status.h"

#include <cuda.h>
#include <cudaTypedefs.h>

// A name, the suffix of its symbol, and the version of its type. Symbols are spelled out because a
// bare name can be an older call with other arguments, and a blind _v2 a newer one.
#define SF_CUDA_CALLS(X)                                                                           \
    X(Init, "", 2000)                                                                              \
    X(DriverGetVersion, "", 2020)                                                                  \
    X(GetErrorName, "", 6000)                                                                      \
    X(GetErrorString, "", 6000)                                                                    \
    X(DeviceGetCount, "", 2000)                                                                    \
    X(DeviceGet, "", 2000)                                                                         \
    X(DeviceGetName, "", 2000)                                                                     \
    X(DeviceGetAttribute, "", 2000)                                                                \
    X(DeviceTotalMem, "_v2", 3020)                                                                 \
    X(DevicePrimaryCtxRetain, "", 7000)                                                            \
    X(DevicePrimaryCtxRelease, "_v2", 11000)                                                       \
    X(CtxSetCurrent, "", 4000)                                                                     \
    X(CtxGetCurrent, "", 4000)                                                                     \
    X(CtxSynchronize, "", 2000)                                                                    \
    X(CtxGetDevice, "", 2000)                                                                      \
    X(StreamGetCtx, "", 9020)                                                                      \
    X(StreamCreate, "", 2000)                                                                      \
    X(StreamSynchronize, "", 2000)                                                                 \
    X(StreamDestroy, "_v2", 4000)                                                                  \
    X(EventCreate, "", 2000)                                                                       \
    X(EventRecord, "", 2000)                                                                       \
    X(EventSynchronize, "", 2000)                                                                  \
    X(EventElapsedTime, "", 2000)                                                                  \
    X(EventDestroy, "_v2", 4000)                                                                   \
    X(MemGetInfo, "_v2", 3020)                                                                     \
    X(MemAlloc, "_v2", 3020)                                                                       \
    X(MemFree, "_v2", 3020)                                                                        \
    X(MemHostAlloc, "", 2020)                                                                      \
    X(MemHostGetDevicePointer, "_v2", 3020)                                                        \
    X(MemFreeHost, "", 2000)                                                                       \
    X(MemcpyHtoDAsync, "_v2", 3020)                                                                \
    X(MemcpyDtoHAsync, "_v2", 3020)                                                                \
    X(MemsetD32Async, "", 3020)                                                                    \
    X(ModuleLoadData, "", 2000)                                                                    \
    X(ModuleGetFunction, "", 2000)                                                                 \
    X(ModuleUnload, "", 2000)                                                                      \
    X(FuncGetAttribute, "", 2020)                                                                  \
    X(OccupancyMaxActiveBlocksPerMultiprocessor, "", 6050)                                         \
    X(LaunchKernel, "", 4000)                                                                      \
    X(LaunchCooperativeKernel, "", 9000)                                                           \
    X(GraphCreate, "", 10000)                                                                      \
    X(GraphAddKernelNode, "", 10000)                                                               \
    X(GraphLaunch, "", 10000)                                                                      \
    X(GraphExecDestroy, "", 10000)                                                                 \
    X(GraphDestroy, "", 10000)

// NULL where the driver is older than they are.
#define SF_NEWER_CUDA_CALLS(X)                                                                     \
    X(GraphInstantiateWithFlags, "", 11040)                                                        \
    X(LaunchKernelEx, "", 11060)

typedef struct {
#define SF_CUDA_FIELD(name, suffix, version) PFN_cu##name##_v##version name;
    SF_CUDA_CALLS(SF_CUDA_FIELD)
    SF_NEWER_CUDA_CALLS(SF_CUDA_FIELD)
    int version; // of CUDA, such as 12040 for 12.4
} sf_cuda_driver;

// Valid once sf_cuda_load has succeeded.
extern sf_cuda_driver sf_cuda;

sf_status sf_cuda_load(void);

// Turns the result of the call named into a status, with a message that gives the likely cause.
sf_status sf_cuda_check(CUresult result, const char *call);

#define SF_CUDA(name, ...) sf_cuda_check(sf_cuda.name(__VA_ARGS__), "cu" #name)
