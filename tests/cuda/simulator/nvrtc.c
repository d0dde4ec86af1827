// The stand-in NVRTC. The real one must accept the source, and what comes out is that same source,
// for the stand-in driver.
#include "tests/cuda/simulator/image.h"

#include <dlfcn.h>
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    nvrtcProgram real;
    module_image *image;
    size_t image_bytes;
} own_program;

static void *real_function(const char *name) {
    static void *library;
    if (!library && !(library = dlopen(REAL_NVRTC, RTLD_NOW))) {
        fprintf(stderr, "stand-in NVRTC: %s\n", dlerror());
        abort();
    }
    return dlsym(library, name);
}

#define REAL(function) ((__typeof__(&(function)))real_function(#function))

static own_program *ours(nvrtcProgram program) { return (own_program *)program; }

nvrtcResult nvrtcVersion(int *major, int *minor) { return REAL(nvrtcVersion)(major, minor); }

nvrtcResult nvrtcGetNumSupportedArchs(int *count) { return REAL(nvrtcGetNumSupportedArchs)(count); }

nvrtcResult nvrtcGetSupportedArchs(int *list) { return REAL(nvrtcGetSupportedArchs)(list); }

const char *nvrtcGetErrorString(nvrtcResult result) { return REAL(nvrtcGetErrorString)(result); }

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t *bytes) {
    return REAL(nvrtcGetProgramLogSize)(ours(program)->real, bytes);
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *log) {
    return REAL(nvrtcGetProgramLog)(ours(program)->real, log);
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name,
                               int header_count, const char *const *headers,
                               const char *const *include_names) {
    own_program *made = malloc(sizeof *made);
    made->image_bytes = sizeof(module_image) + strlen(source) + 1;
    made->image = calloc(1, made->image_bytes);
    strcpy(made->image->magic, IMAGE_MAGIC);
    memcpy(made->image->text, source, strlen(source) + 1);
    *program = (nvrtcProgram)made;
    return REAL(nvrtcCreateProgram)(&made->real, source, name, header_count, headers,
                                    include_names);
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program) {
    nvrtcResult result = REAL(nvrtcDestroyProgram)(&ours(*program)->real);
    free(ours(*program)->image);
    free(*program);
    *program = NULL;
    return result;
}

// The real PTX says which kernels there are, and their launch bounds.
static void describe_kernels(nvrtcProgram real, module_image *image) {
    size_t bytes = 0, count = 0;
    REAL(nvrtcGetPTXSize)(real, &bytes);
    char *ptx = calloc(bytes + 1, 1);
    REAL(nvrtcGetPTX)(real, ptx);
    for (const char *entry = ptx; (entry = strstr(entry, ".entry ")); entry++) {
        const char *name = entry + strlen(".entry ");
        const char *bounds = strstr(name, ".maxntid ");
        if (count == MOST_KERNELS)
            abort();
        snprintf(image->kernels[count].name, sizeof image->kernels->name, "%.*s",
                 (int)strcspn(name, "("), name);
        image->kernels[count++].max_threads =
            bounds && bounds < strchr(name, '{') ? strtol(strchr(bounds, ' '), NULL, 10) : 1024;
    }
    free(ptx);
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram handle, int count, const char *const *options) {
    own_program *program = ours(handle);
    nvrtcResult result = getenv("SIMULATOR_NVRTC_FAILS")
                             ? NVRTC_ERROR_INTERNAL_ERROR
                             : REAL(nvrtcCompileProgram)(program->real, count, options);
    if (result != NVRTC_SUCCESS)
        return result;
    for (int i = 0; i < count; i++) {
        if (strstr(options[i], "--gpu-architecture=")) {
            program->image->architecture = (int)strtol(strchr(options[i], '_') + 1, NULL, 10);
            program->image->is_ptx = strstr(options[i], "compute_") != NULL;
        }
    }
    describe_kernels(program->real, program->image);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t *bytes) {
    *bytes = ours(program)->image_bytes;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetPTX(nvrtcProgram program, char *image) {
    memcpy(image, ours(program)->image, ours(program)->image_bytes);
    return NVRTC_SUCCESS;
}

// As with the real one, a virtual target has no cubin.
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *bytes) {
    *bytes = 0;
    return ours(program)->image->is_ptx ? NVRTC_SUCCESS : nvrtcGetPTXSize(program, bytes);
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *image) { return nvrtcGetPTX(program, image); }
