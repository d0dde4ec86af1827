#include "harness/experiments/companions/arrays.h"

#include "harness/base/numbers.h"
#include "harness/experiments/companions/tools.h"
#include "kernels/runtime/team.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GUARD_WORDS = 1024, POISONED_AT_ONCE = 1 << 18 };

// The system promises any amount, and kills the process that then touches too much of it.
static double available_bytes(void) {
    static const char label[] = "MemAvailable:";
    double bytes = INFINITY;
    FILE *file = fopen("/proc/meminfo", "r");
    for (char line[128]; file && fgets(line, sizeof line, file);)
        if (strncmp(line, label, strlen(label)) == 0)
            bytes = 1024 * strtod(line + strlen(label), NULL);
    if (file)
        fclose(file);
    return bytes;
}

SF_FOR_EACH_VECTOR_UNIT
static void poison_words(void *words, uint64_t begin, uint64_t end) {
    for (uint64_t i = begin; i < end; i++)
        ((uint32_t *)words)[i] = SF_POISON;
}

// From the word that the first byte past the end lies in.
static sf_status restore_guard(const shared_array *array, const sf_buffer *buffer) {
    uint64_t start = array->bytes / sizeof(uint32_t) * sizeof(uint32_t);
    sf_buffer guard = sf_buffer_slice(buffer, start, buffer->bytes - start);
    return sf_buffer_fill(&guard, array->guard);
}

static sf_status poison_on_host(const shared_array *array) {
    in_threads(poison_words, array->on_host.handle, array->bytes / sizeof(uint32_t),
               POISONED_AT_ONCE, array->bytes);
    return restore_guard(array, &array->on_host);
}

sf_status array_open(shared_array *array, sf_device *host, uint64_t bytes) {
    static const double RESERVE_BYTES = 256 << 20; // for a runtime's compiler
    static uint8_t opened;
    *array = (shared_array){bytes, .guard = SF_POISON ^ (2U * opened++ + 1) << 8};
    double available = available_bytes();
    if ((double)bytes + RESERVE_BYTES > available)
        return sf_fail(SF_NO_MEMORY, "beyond memory: it needs another %s, and %s are free",
                       bytes_text((double)bytes + RESERVE_BYTES).text, bytes_text(available).text);
    uint64_t words = (bytes + sizeof(uint32_t) - 1) / sizeof(uint32_t) + GUARD_WORDS;
    SF_TRY(sf_buffer_allocate(host, words * sizeof(uint32_t), SF_MEMORY_DEVICE, &array->on_host));
    return poison_on_host(array);
}

void *array_edit(shared_array *array) {
    for (size_t i = 0; i < MOST_DEVICES; i++)
        sf_buffer_free(&array->on_devices[i]);
    return array->on_host.handle;
}

void array_close(shared_array *array) {
    array_edit(array);
    sf_buffer_free(&array->on_host);
}

sf_status array_on(shared_array *array, sf_device *device, const sf_buffer **buffer) {
    *buffer = &array->on_host;
    if (device == array->on_host.device)
        return SF_OK;
    sf_buffer *copy = array->on_devices;
    while (copy->device && copy->device != device)
        copy++;
    *buffer = copy;
    if (copy->device)
        return SF_OK;
    sf_status status = (sf_device_describe(device)->is_cpu ? sf_buffer_lend : sf_buffer_share)(
        device, array->on_host.handle, array->on_host.bytes, copy);
    if (status != SF_OK)
        sf_buffer_free(copy);
    return status;
}

sf_status array_poison(shared_array *array, sf_device *device, const sf_buffer **buffer) {
    SF_TRY(array_on(array, device, buffer));
    if (!sf_device_describe(device)->is_cpu) {
        SF_TRY(sf_buffer_fill(*buffer, SF_POISON));
        return restore_guard(array, *buffer);
    }
    // With threads for every CPU device, so that all forms find the caches in the same state.
    SF_TRY(poison_on_host(array));
    return sf_buffer_write(*buffer, array->on_host.handle, array->on_host.bytes);
}

sf_status array_write(shared_array *array, sf_device *device, const void *source,
                      const sf_buffer **buffer) {
    SF_TRY(array_poison(array, device, buffer));
    return sf_buffer_write(*buffer, source, array->bytes);
}

const void *array_fetch(shared_array *array, sf_device *device) {
    const sf_buffer *buffer;
    if (array_on(array, device, &buffer) != SF_OK ||
        sf_buffer_read(buffer, array->on_host.handle, array->on_host.bytes) != SF_OK)
        return NULL;
    const unsigned char *bytes = array->on_host.handle;
    for (uint64_t at = array->bytes; at < array->on_host.bytes; at++) {
        if (bytes[at] != ((const unsigned char *)&array->guard)[at % sizeof array->guard]) {
            sf_set_error("it wrote past the end of an array");
            return NULL;
        }
    }
    return bytes;
}
