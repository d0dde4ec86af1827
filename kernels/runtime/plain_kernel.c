#include "kernels/runtime/backend.h"

#include <stdio.h>
#include <string.h>

sf_status sf_plain_kernel_build(sf_device *device, const sf_plain_source *source,
                                sf_plain_kernel *plain) {
    *plain = (sf_plain_kernel){.device = device};
    if (!device->backend->build_plain)
        return sf_fail(SF_UNSUPPORTED, "%s runs no kernels", device->info.id);
    if (source->name && strlen(source->name) >= sizeof plain->name)
        return sf_fail(SF_INVALID, "the kernel's name is too long");
    snprintf(plain->name, sizeof plain->name, "%s", source->name ? source->name : "");
    return device->backend->build_plain(device, source, plain);
}

void sf_plain_kernel_release(sf_plain_kernel *plain) {
    if (plain->kernel.handle && plain->device->backend->release_kernel)
        plain->device->backend->release_kernel(&plain->kernel);
    if (plain->program)
        plain->device->backend->release_program(plain->device, plain->program);
    *plain = (sf_plain_kernel){0};
}

const char *sf_plain_backend_for(const char *file_name) {
    const char *ending = strrchr(file_name, '.');
    bool is_cuda = ending && (strcasecmp(ending, ".cu") == 0 || strcasecmp(ending, ".cuh") == 0);
    return is_cuda ? sf_cuda_backend.name : sf_opencl_backend.name;
}

bool sf_plain_kernel_is_listed(const char *names, const char *wanted, size_t length) {
    for (const char *name = names; name; name = strchr(name, ';') ? strchr(name, ';') + 1 : NULL)
        if (strcspn(name, ";") == length && strncmp(name, wanted, length) == 0)
            return true;
    return false;
}

sf_status sf_plain_ask(sf_device *device, void *program, const char *name, void *answer,
                       size_t bytes) {
    sf_kernel kernel;
    sf_buffer buffer = {0};
    SF_TRY(device->backend->find_kernel(device, program, name, 1, &kernel));
    sf_status status = sf_buffer_allocate(device, bytes, SF_MEMORY_DEVICE, &buffer);
    if (status == SF_OK) // what the kernel leaves alone stays as it is
        status = sf_buffer_write(&buffer, answer, bytes);
    if (status == SF_OK)
        status = sf_device_launch(
            device,
            &(sf_launch){&kernel, {1, 1}, {1, 1}, .arguments = {SF_BUFFER_ARGUMENT(&buffer)}});
    if (status == SF_OK)
        status = sf_buffer_read(&buffer, answer, bytes);
    sf_buffer_free(&buffer);
    if (device->backend->release_kernel)
        device->backend->release_kernel(&kernel);
    return status;
}
