#include "harness/experiments/arrays.h"

#include "harness/base/numbers.h"
#include "harness/experiments/tools.h"
#include "kernels/runtime/memory_limits.h"
#include "kernels/runtime/team.h"

enum { GUARD_WORDS = 1024, POISONED_AT_ONCE = 1 << 18 };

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

sf_status array_open_as(shared_array *array, sf_device *host, uint64_t bytes, sf_memory memory) {
    static const double RESERVE_BYTES = 256 << 20; // for a runtime's compiler
    static uint8_t opened;
    *array = (shared_array){bytes, .guard = SF_POISON ^ (2U * opened++ + 1) << 8,
                            .host_holds = INPUT_KINDS};
    // The system promises any amount, and kills the process that then touches too much of it.
    double available =
        1024 * (double)sf_labelled_number("/proc", "meminfo", "MemAvailable:", UINT64_MAX);
    if ((double)bytes + RESERVE_BYTES > available)
        return sf_fail(SF_NO_MEMORY, "beyond memory: it needs another %s, and %s are free",
                       bytes_text((double)bytes + RESERVE_BYTES).text, bytes_text(available).text);
    uint64_t words = (bytes + sizeof(uint32_t) - 1) / sizeof(uint32_t) + GUARD_WORDS;
    SF_TRY(sf_buffer_allocate(host, words * sizeof(uint32_t), memory, &array->on_host));
    return poison_on_host(array);
}

void *array_edit(shared_array *array) {
    for (size_t i = 0; i < MOST_DEVICES; i++)
        sf_buffer_free(&array->on_devices[i]);
    array->host_holds = INPUT_KINDS;
    return array->on_host.handle;
}

void array_close(shared_array *array) {
    array_edit(array);
    sf_buffer_free(&array->on_host);
}

// The device's own, or else a vacant one.
static size_t place_of(const shared_array *array, const sf_device *device) {
    size_t vacant = 0;
    for (size_t place = 0; place < MOST_DEVICES; place++) {
        if (array->on_devices[place].device == device)
            return place;
        vacant = array->on_devices[place].device ? vacant : place;
    }
    return vacant;
}

sf_status array_on(shared_array *array, sf_device *device, const sf_buffer **buffer) {
    *buffer = &array->on_host;
    if (device == array->on_host.device)
        return SF_OK;
    size_t place = place_of(array, device);
    sf_buffer *copy = &array->on_devices[place];
    *buffer = copy;
    if (copy->device)
        return SF_OK;
    array->device_holds[place] = INPUT_KINDS;
    sf_status status = (sf_device_describe(device)->is_cpu ? sf_buffer_lend : sf_buffer_share)(
        device, array->on_host.handle, array->on_host.bytes, copy);
    if (status != SF_OK)
        sf_buffer_free(copy);
    return status;
}

sf_status array_poison_by(shared_array *array, sf_device *device, const sf_buffer **buffer) {
    SF_TRY(array_on(array, device, buffer));
    SF_TRY(sf_buffer_fill(*buffer, SF_POISON));
    return restore_guard(array, *buffer);
}

sf_status array_poison(shared_array *array, sf_device *device, const sf_buffer **buffer) {
    if (!sf_device_describe(device)->is_cpu)
        return array_poison_by(array, device, buffer);
    SF_TRY(array_on(array, device, buffer));
    // With threads for every CPU device, so that all variants find the caches in the same state.
    SF_TRY(poison_on_host(array));
    return sf_buffer_write(*buffer, array->on_host.handle, array->on_host.bytes);
}

sf_status array_write(shared_array *array, sf_device *device, const void *source,
                      const sf_buffer **buffer) {
    SF_TRY(array_poison(array, device, buffer));
    return sf_buffer_write(*buffer, source, array->bytes);
}

sf_status array_holding(shared_array *array, sf_device *device, input_kind kind, array_filler *fill,
                        const void *context, const sf_buffer **buffer) {
    if (!sf_device_describe(device)->is_cpu) {
        SF_TRY(array_on(array, device, buffer));
        input_kind *holds = &array->device_holds[place_of(array, device)];
        if (*holds != kind)
            SF_TRY(fill(context, kind, *buffer));
        *holds = kind;
        return SF_OK;
    }
    if (array->host_holds != kind) {
        // A CPU device's view of this memory has to go before the memory changes.
        for (sf_buffer *view = array->on_devices; view < array->on_devices + MOST_DEVICES; view++)
            if (view->device && sf_device_describe(view->device)->is_cpu)
                sf_buffer_free(view);
        SF_TRY(fill(context, kind, &array->on_host));
        array->host_holds = kind;
    }
    return array_on(array, device, buffer);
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
