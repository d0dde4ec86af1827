// NVRTC, loaded at run time.
#pragma once

#include "kernels/runtime/disk_cache.h"
#include "kernels/runtime/status.h"

#include <limits.h>
#include <nvrtc.h>

#define SF_NVRTC_CALLS(X)                                                                          \
    X(Version)                                                                                     \
    X(GetNumSupportedArchs)                                                                        \
    X(GetSupportedArchs)                                                                           \
    X(GetErrorString)                                                                              \
    X(CreateProgram)                                                                               \
    X(CompileProgram)                                                                              \
    X(GetProgramLogSize)                                                                           \
    X(GetProgramLog)                                                                               \
    X(GetCUBINSize)                                                                                \
    X(GetCUBIN)                                                                                    \
    X(GetPTXSize)                                                                                  \
    X(GetPTX)                                                                                      \
    X(DestroyProgram)

typedef struct {
#define SF_NVRTC_FIELD(name) __typeof__(nvrtc##name) *(name);
    SF_NVRTC_CALLS(SF_NVRTC_FIELD)
    char path[PATH_MAX];
    char headers[PATH_MAX]; // the include folder of its own toolkit; "" if that has none
    int major;
    int minor;
    int architecture; // such as 90: the GPU's, or the newest before it that this NVRTC knows
    bool makes_ptx;   // for the driver to finish, as it is not the GPU's own
} sf_nvrtc;

// Finds the newest NVRTC whose output the driver can load on a GPU of this architecture.
// SYNCFOLD_NVRTC names a library to use instead.
sf_status sf_nvrtc_open(int driver_version, int architecture, sf_nvrtc *compiler);

// A cubin, or PTX.
sf_status sf_nvrtc_compile(const sf_nvrtc *compiler, const char *source, sf_image *image);
sf_status sf_nvrtc_compile_cached(const sf_nvrtc *compiler, const char *source, sf_image *image);
