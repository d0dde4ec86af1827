// A device's compiled programs and their kernels, kept until it closes.
#include "kernels/runtime/backend.h"

#include <stdlib.h>
#include <string.h>

typedef struct named_kernel {
    struct named_kernel *next;
    sf_kernel kernel;
    char name[];
} named_kernel;

typedef struct sf_program {
    struct sf_program *next;
    void *handle;
    named_kernel *kernels;
    char source[];
} sf_program;

static sf_status get_program(sf_device *device, const char *source, sf_program **found) {
    for (*found = device->programs; *found; *found = (*found)->next)
        if (strcmp((*found)->source, source) == 0)
            return SF_OK;

    size_t bytes = strlen(source) + 1;
    sf_program *program = calloc(1, sizeof *program + bytes);
    if (!program)
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    sf_status status = device->backend->build(device, source, &program->handle);
    if (status != SF_OK) {
        free(program);
        return status;
    }
    memcpy(program->source, source, bytes);
    program->next = device->programs;
    *found = device->programs = program;
    return SF_OK;
}

sf_status sf_kernel_get(sf_device *device, const char *source, const char *name,
                        unsigned group_size, const sf_kernel **kernel) {
    if (!device->backend->build)
        return sf_fail(SF_UNSUPPORTED, "%s runs no kernels", device->info.id);
    sf_program *program;
    SF_TRY(get_program(device, source, &program));
    for (const named_kernel *known = program->kernels; known; known = known->next) {
        if (strcmp(known->name, name) == 0) {
            *kernel = &known->kernel;
            return SF_OK;
        }
    }

    size_t bytes = strlen(name) + 1;
    named_kernel *added = calloc(1, sizeof *added + bytes);
    if (!added)
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    sf_status status =
        device->backend->find_kernel(device, program->handle, name, group_size, &added->kernel);
    if (status != SF_OK) {
        free(added);
        return status;
    }
    memcpy(added->name, name, bytes);
    added->next = program->kernels;
    program->kernels = added;
    *kernel = &added->kernel;
    return SF_OK;
}

void sf_release_programs(sf_device *device) {
    while (device->programs) {
        sf_program *program = device->programs;
        device->programs = program->next;
        while (program->kernels) {
            named_kernel *kernel = program->kernels;
            program->kernels = kernel->next;
            if (device->backend->release_kernel)
                device->backend->release_kernel(&kernel->kernel);
            free(kernel);
        }
        device->backend->release_program(device, program->handle);
        free(program);
    }
}
