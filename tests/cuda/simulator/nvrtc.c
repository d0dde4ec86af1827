// A stand-in for NVRTC. The real one must accept the source first; what comes out is that same
// source compiled for the CPU, for the simulated driver.
#include "tests/cuda/simulator/kernel_abi.h"

#include <dlfcn.h>
#include <nvrtc.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    nvrtcProgram real;
    char *source;
    simulated_image header;
    int library; // a file in memory
} simulated_program;

static void *real_function(const char *name) {
    static void *library;
    if (!library && !(library = dlopen(REAL_NVRTC, RTLD_NOW))) {
        fprintf(stderr, "simulated NVRTC: %s\n", dlerror());
        abort();
    }
    return dlsym(library, name);
}

#define REAL(function) ((__typeof__(&(function)))real_function(#function))

static simulated_program *ours(nvrtcProgram program) { return (simulated_program *)program; }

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
    simulated_program *made = malloc(sizeof *made);
    *made = (simulated_program){.source = strdup(source), .library = memfd_create("kernel", 0)};
    *program = (nvrtcProgram)made;
    return REAL(nvrtcCreateProgram)(&made->real, source, name, header_count, headers,
                                    include_names);
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program) {
    nvrtcResult result = REAL(nvrtcDestroyProgram)(&ours(*program)->real);
    close(ours(*program)->library);
    free(ours(*program)->source);
    free(*program);
    *program = NULL;
    return result;
}

// The real PTX says which kernels there are, and their launch bounds.
static void describe_kernels(nvrtcProgram real, FILE *source) {
    size_t bytes = 0;
    REAL(nvrtcGetPTXSize)(real, &bytes);
    char *ptx = calloc(bytes + 1, 1);
    REAL(nvrtcGetPTX)(real, ptx);
    for (const char *entry = ptx; (entry = strstr(entry, ".entry ")); entry++) {
        const char *name = entry + strlen(".entry ");
        int length = (int)strcspn(name, "(");
        const char *bounds = strstr(name, ".maxntid ");
        long threads =
            bounds && bounds < strchr(name, '{') ? strtol(strchr(bounds, ' '), NULL, 10) : 1024;
        fprintf(source,
                "\nextern \"C\" const simulated_kernel described_%.*s = "
                "kernel_traits<%.*s>::describe(%ld);\n",
                length, name, length, name, threads);
    }
    free(ptx);
}

// `extern __shared__ float name[];` becomes a static array, and the module says that it has one.
static void write_with_static_arrays(const char *text, FILE *source) {
    static const char DYNAMIC[] = "extern __shared__";
    bool has_any = false;
    for (const char *found; (found = strstr(text, DYNAMIC)) && strstr(found, "[]");) {
        const char *declaration = found + strlen("extern");
        const char *brackets = strstr(found, "[]");
        fprintf(source, "%.*s%.*s[2048]", (int)(found - text), text, (int)(brackets - declaration),
                declaration);
        text = brackets + strlen("[]");
        has_any = true;
    }
    fputs(text, source);
    if (has_any)
        fputs("\nextern \"C\" const bool has_dynamic_shared = true;\n", source);
}

static int compile_for_cpu(FILE *source, int architecture, int library) {
    char target[32];
    snprintf(target, sizeof target, "-D__CUDA_ARCH__=%d0", architecture);
    char output[32];
    snprintf(output, sizeof output, "/proc/self/fd/%d", library);
    char builtins[] = SIMULATOR_FOLDER "/builtins.hpp";
    char headers[] = "-I" SIMULATOR_FOLDER;
    char *arguments[] = {
        HOST_COMPILER,
        target,
        headers,
        "-std=c++17",
        "-O1",
        "-w",
        "-ffp-contract=off",
        "-fwrapv",
        "-fPIC",
        "-shared",
        "-Wl,-Bsymbolic", // or a kernel named like a function of libc would become that
        "-nostdlib",
        "-fno-strict-aliasing",
        "-fno-exceptions",
        "-include",
        builtins,
        "-xc++",
        "-",
        "-o",
        output,
        NULL};
    posix_spawn_file_actions_t redirection;
    posix_spawn_file_actions_init(&redirection);
    posix_spawn_file_actions_adddup2(&redirection, fileno(source), STDIN_FILENO);
    pid_t process;
    int ending = posix_spawnp(&process, arguments[0], &redirection, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&redirection);
    if (ending == 0)
        waitpid(process, &ending, 0);
    return ending;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram handle, int count, const char *const *options) {
    simulated_program *program = ours(handle);
    nvrtcResult result = REAL(nvrtcCompileProgram)(program->real, count, options);
    if (result != NVRTC_SUCCESS)
        return result;
    program->header = (simulated_image){.magic = SIMULATED_MAGIC};
    for (int i = 0; i < count; i++) {
        if (strstr(options[i], "--gpu-architecture=")) {
            program->header.architecture = (int)strtol(strchr(options[i], '_') + 1, NULL, 10);
            program->header.is_ptx = strstr(options[i], "compute_") != NULL;
        }
    }
    FILE *source = tmpfile();
    write_with_static_arrays(program->source, source);
    describe_kernels(program->real, source);
    rewind(source);
    int failure = compile_for_cpu(source, program->header.architecture, program->library);
    fclose(source);
    program->header.library_bytes = lseek(program->library, 0, SEEK_END);
    return failure ? NVRTC_ERROR_INTERNAL_ERROR : NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t *bytes) {
    *bytes = sizeof(simulated_image) + ours(program)->header.library_bytes;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetPTX(nvrtcProgram handle, char *image) {
    const simulated_program *program = ours(handle);
    memcpy(image, &program->header, sizeof program->header);
    ssize_t bytes =
        pread(program->library, image + sizeof program->header, program->header.library_bytes, 0);
    return bytes > 0 ? NVRTC_SUCCESS : NVRTC_ERROR_INTERNAL_ERROR;
}

// As with the real one, a virtual target has no cubin.
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *bytes) {
    *bytes = 0;
    return ours(program)->header.is_ptx ? NVRTC_SUCCESS : nvrtcGetPTXSize(program, bytes);
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *image) { return nvrtcGetPTX(program, image); }
