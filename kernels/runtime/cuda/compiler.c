#include "kernels/runtime/cuda/compiler.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Fused multiply-adds would make results differ from every other device's.
#define NO_CONTRACTION "--fmad=false"
// So that compute-sanitizer and the profilers name a template's line. It changes no instruction.
#define WITH_LINES "--generate-line-info"

// NVRTC opens this by its bare name, which fails where only we know the folder.
static void preload_builtins(const sf_nvrtc *compiler) {
    const char *slash = strrchr(compiler->path, '/');
    char path[PATH_MAX + 64];
    if (!slash)
        return;
    snprintf(path, sizeof path, "%.*s/libnvrtc-builtins.so.%d.%d", (int)(slash - compiler->path),
             compiler->path, compiler->major, compiler->minor);
    dlopen(path, RTLD_NOW);
}

// Only grid/cooperative.cl includes a header. In Debian's layout the library lies a folder deeper.
static void find_headers(sf_nvrtc *compiler) {
    static const char *const folders[] = {"../include", "../../include"};
    Dl_info library = {0};
    dladdr((void *)compiler->Version, &library);
    const char *slash = library.dli_fname ? strrchr(library.dli_fname, '/') : NULL;
    for (size_t i = 0; slash && i < SF_COUNT(folders); i++) {
        char header[PATH_MAX + 64];
        snprintf(compiler->headers, sizeof compiler->headers, "%.*s/%s",
                 (int)(slash - library.dli_fname), library.dli_fname, folders[i]);
        snprintf(header, sizeof header, "%s/cooperative_groups.h", compiler->headers);
        if (access(header, R_OK) == 0)
            return;
    }
    compiler->headers[0] = '\0';
}

static sf_status choose_architecture(sf_nvrtc *compiler, int wanted) {
    enum { MOST_ARCHITECTURES = 128 };
    int known[MOST_ARCHITECTURES] = {0};
    int count = 0;
    if (compiler->GetNumSupportedArchs(&count) != NVRTC_SUCCESS || count > MOST_ARCHITECTURES ||
        compiler->GetSupportedArchs(known) != NVRTC_SUCCESS)
        return sf_fail(SF_DEVICE_ERROR, "%s does not list its targets", compiler->path);
    compiler->architecture = 0;
    for (int i = 0; i < count; i++)
        if (known[i] <= wanted && known[i] > compiler->architecture)
            compiler->architecture = known[i];
    compiler->makes_ptx = compiler->architecture != wanted;
    if (!compiler->architecture)
        return sf_fail(SF_DEVICE_ERROR,
                       "NVRTC %d.%d starts at sm_%d, and this GPU is sm_%d; it needs an older "
                       "CUDA toolkit",
                       compiler->major, compiler->minor, known[0], wanted);
    return SF_OK;
}

static sf_status adopt(void *library, int driver_version, int architecture, sf_nvrtc *compiler) {
    bool complete = true;
#define RESOLVE(name)                                                                              \
    compiler->name = (__typeof__(compiler->name))dlsym(library, "nvrtc" #name);                    \
    complete &= compiler->name != NULL;
    SF_NVRTC_CALLS(RESOLVE)
    if (!complete || compiler->Version(&compiler->major, &compiler->minor) != NVRTC_SUCCESS)
        return sf_fail(SF_DEVICE_ERROR, "%s is no NVRTC of version 11.2 or later", compiler->path);
    // A cubin loads on any driver of its major version.
    if (compiler->major > driver_version / 1000)
        return sf_fail(SF_DEVICE_ERROR,
                       "the NVIDIA driver is too old: it supports CUDA %d.%d, and NVRTC is %d.%d; "
                       "update the driver, or install toolkit %d",
                       driver_version / 1000, driver_version % 1000 / 10, compiler->major,
                       compiler->minor, driver_version / 1000);
    preload_builtins(compiler);
    find_headers(compiler);
    return choose_architecture(compiler, architecture);
}

static bool try_path(int driver_version, int architecture, sf_nvrtc *compiler) {
    void *library = dlopen(compiler->path, RTLD_NOW);
    return library && adopt(library, driver_version, architecture, compiler) == SF_OK;
}

sf_status sf_nvrtc_open(int driver_version, int architecture, sf_nvrtc *compiler) {
    static const char *const versions[] = {"14", "13", "12", "11.2"};
    const char *chosen = getenv("SYNCFOLD_NVRTC");
    if (chosen && *chosen) {
        snprintf(compiler->path, sizeof compiler->path, "%s", chosen);
        void *library = dlopen(chosen, RTLD_NOW);
        return library
                   ? adopt(library, driver_version, architecture, compiler)
                   : sf_fail(SF_DEVICE_ERROR, "NVRTC is missing: SYNCFOLD_NVRTC: %s", dlerror());
    }

    // If none will do, the last one found gives the reason.
    sf_set_error("NVRTC is missing: no libnvrtc was found. Install the CUDA toolkit, or set "
                 "CUDA_HOME to it, or SYNCFOLD_NVRTC to the library");
    const char *toolkits[] = {getenv("CUDA_HOME"), SF_BUILD_TOOLKIT, "/usr/local/cuda"};
    for (size_t version = 0; version < SF_COUNT(versions); version++) {
        // The loader's own search comes first.
        snprintf(compiler->path, sizeof compiler->path, "libnvrtc.so.%s", versions[version]);
        if (try_path(driver_version, architecture, compiler))
            return SF_OK;
        for (size_t i = 0; i < 2 * SF_COUNT(toolkits); i++) {
            if (!toolkits[i / 2])
                continue;
            snprintf(compiler->path, sizeof compiler->path, "%s/%s/libnvrtc.so.%s", toolkits[i / 2],
                     i % 2 ? "lib" : "lib64", versions[version]);
            if (try_path(driver_version, architecture, compiler))
                return SF_OK;
        }
    }
    return SF_DEVICE_ERROR;
}

// Leaves the image empty if NVRTC has none to give. A zero follows it, as text needs.
static void take_output(nvrtcProgram program, nvrtcResult (*get_size)(nvrtcProgram, size_t *),
                        nvrtcResult (*get)(nvrtcProgram, char *), sf_image *image) {
    *image = (sf_image){0};
    if (get_size(program, &image->size) == NVRTC_SUCCESS && image->size)
        image->bytes = calloc(image->size + 1, 1);
    if (image->bytes && get(program, image->bytes) != NVRTC_SUCCESS) {
        free(image->bytes);
        image->bytes = NULL;
    }
}

static sf_status compile(const sf_nvrtc *compiler, nvrtcProgram program, sf_image *image) {
    char target[48];
    snprintf(target, sizeof target, "--gpu-architecture=%s_%d",
             compiler->makes_ptx ? "compute" : "sm", compiler->architecture);
    char folders[2][PATH_MAX + 16];
    snprintf(folders[0], sizeof folders[0], "-I%s", compiler->headers);
    snprintf(folders[1], sizeof folders[1], "-I%s/cccl", compiler->headers);
    const char *options[] = {WITH_LINES, target, NO_CONTRACTION, folders[0], folders[1]};
    int first = compiler->makes_ptx; // which stays readable
    nvrtcResult result =
        compiler->CompileProgram(program, (compiler->headers[0] ? 5 : 3) - first, options + first);
    if (result != NVRTC_SUCCESS) {
        sf_image log;
        take_output(program, compiler->GetProgramLogSize, compiler->GetProgramLog, &log);
        sf_set_error("nvrtcCompileProgram gave %s: %s", compiler->GetErrorString(result),
                     log.bytes ? log.bytes : "");
        free(log.bytes);
        return SF_DEVICE_ERROR;
    }
    if (compiler->makes_ptx)
        take_output(program, compiler->GetPTXSize, compiler->GetPTX, image);
    else
        take_output(program, compiler->GetCUBINSize, compiler->GetCUBIN, image);
    return image->bytes ? SF_OK : sf_fail(SF_DEVICE_ERROR, "NVRTC gave no code for %s", target);
}

sf_status sf_nvrtc_compile(const sf_nvrtc *compiler, const char *source, sf_image *image) {
    nvrtcProgram program;
    nvrtcResult result = compiler->CreateProgram(&program, source, "syncfold.cu", 0, NULL, NULL);
    if (result != NVRTC_SUCCESS)
        return sf_fail(SF_DEVICE_ERROR, "nvrtcCreateProgram gave %s",
                       compiler->GetErrorString(result));
    sf_status status = compile(compiler, program, image);
    compiler->DestroyProgram(&program);
    return status;
}

sf_status sf_nvrtc_compile_cached(const sf_nvrtc *compiler, const char *source, sf_image *image) {
    char *key;
    if (asprintf(&key, "%s %d.%d %d %d " NO_CONTRACTION " " WITH_LINES "\n%s", compiler->path,
                 compiler->major, compiler->minor, compiler->architecture, compiler->makes_ptx,
                 source) < 0)
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    sf_status status = SF_OK;
    if (!sf_disk_cache_load(key, image) &&
        (status = sf_nvrtc_compile(compiler, source, image)) == SF_OK)
        sf_disk_cache_store(key, image);
    free(key);
    return status;
}
