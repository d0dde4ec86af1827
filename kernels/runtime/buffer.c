#include "kernels/runtime/backend.h"

#include <inttypes.h>

static sf_status check_fits(const sf_device *device, uint64_t bytes) {
    if (bytes <= device->info.max_buffer_bytes)
        return SF_OK;
    return sf_fail(SF_NO_MEMORY,
                   "out of memory: %" PRIu64 " bytes exceed the largest buffer of %s, %" PRIu64,
                   bytes, device->info.id, device->info.max_buffer_bytes);
}

sf_status sf_buffer_allocate(sf_device *device, uint64_t bytes, sf_memory memory,
                             sf_buffer *buffer) {
    // No runtime allocates nothing, and sf_buffer_fill works in words.
    *buffer = (sf_buffer){.device = device, .bytes = bytes ? bytes : sizeof(uint32_t)};
    sf_status status = check_fits(device, bytes);
    if (status == SF_OK)
        status = device->backend->allocate(buffer, memory);
    if (status != SF_OK)
        *buffer = (sf_buffer){0};
    return status;
}

static sf_status wrap(sf_device *device, void *memory, uint64_t bytes, bool is_writable,
                      sf_buffer *buffer) {
    *buffer = (sf_buffer){.device = device, .bytes = bytes};
    if (!device->info.is_cpu)
        return sf_fail(SF_UNSUPPORTED, "%s does not work in the host's memory", device->info.id);
    SF_TRY(check_fits(device, bytes));
    return device->backend->wrap(buffer, memory, is_writable);
}

sf_status sf_buffer_wrap(sf_device *device, void *memory, uint64_t bytes, sf_buffer *buffer) {
    return wrap(device, memory, bytes, false, buffer);
}

sf_status sf_buffer_lend(sf_device *device, void *memory, uint64_t bytes, sf_buffer *buffer) {
    return wrap(device, memory, bytes, true, buffer);
}

sf_status sf_buffer_reserve(sf_device *device, uint64_t bytes, sf_memory memory,
                            sf_buffer *buffer) {
    if (buffer->handle && buffer->bytes >= bytes)
        return SF_OK;
    sf_buffer_free(buffer);
    return sf_buffer_allocate(device, bytes, memory, buffer);
}

void sf_buffer_hide(sf_buffer *buffer) {
    if (buffer->device && buffer->device->info.is_cpu)
        sf_buffer_free(buffer);
}

sf_status sf_buffer_show(sf_device *device, const void *memory, uint64_t bytes, sf_buffer *buffer) {
    sf_buffer_hide(buffer);
    if (device->info.is_cpu)
        return sf_buffer_wrap(device, (void *)memory, bytes, buffer);
    SF_TRY(sf_buffer_reserve(device, bytes, SF_MEMORY_DEVICE, buffer));
    return bytes ? device->backend->write(buffer, memory, bytes) : SF_OK;
}

sf_status sf_buffer_share(sf_device *device, void *memory, uint64_t bytes, sf_buffer *buffer) {
    *buffer = (sf_buffer){0};
    SF_TRY(sf_buffer_show(device, memory, bytes, buffer));
    return device->info.is_cpu ? SF_OK : sf_device_finish(device);
}

sf_status sf_buffer_borrow(sf_device *device, void *handle, uint64_t offset, uint64_t bytes,
                           sf_buffer *buffer) {
    uint64_t available = UINT64_MAX;
    *buffer = (sf_buffer){device, handle, .offset = offset, .bytes = bytes, .borrowed = true};
    if (handle && device->backend->measure)
        SF_TRY(device->backend->measure(handle, &available));
    if (offset + bytes <= available)
        return SF_OK;
    return sf_fail(SF_INVALID,
                   "the offset and count reach byte %" PRIu64 " of a buffer of %" PRIu64,
                   offset + bytes, available);
}

sf_buffer sf_buffer_slice(const sf_buffer *buffer, uint64_t offset, uint64_t bytes) {
    sf_buffer slice = *buffer;
    slice.offset += offset;
    slice.bytes = bytes;
    slice.borrowed = true;
    return slice;
}

void sf_buffer_free(sf_buffer *buffer) {
    if (buffer->handle && !buffer->borrowed)
        buffer->device->backend->release(buffer);
    *buffer = (sf_buffer){0};
}

static sf_status check_inside(const sf_buffer *buffer, uint64_t bytes) {
    if (bytes <= buffer->bytes)
        return SF_OK;
    return sf_fail(SF_INVALID, "a copy of %" PRIu64 " bytes overruns a buffer of %" PRIu64, bytes,
                   buffer->bytes);
}

sf_status sf_buffer_write(const sf_buffer *buffer, const void *source, uint64_t bytes) {
    SF_TRY(check_inside(buffer, bytes));
    if (!bytes)
        return SF_OK;
    SF_TRY(buffer->device->backend->write(buffer, source, bytes));
    return sf_device_finish(buffer->device);
}

sf_status sf_buffer_read(const sf_buffer *buffer, void *target, uint64_t bytes) {
    SF_TRY(check_inside(buffer, bytes));
    return bytes ? buffer->device->backend->read(buffer, target, bytes) : SF_OK;
}

sf_status sf_buffer_enqueue_fill(const sf_buffer *buffer, uint32_t word) {
    return buffer->bytes ? buffer->device->backend->fill(buffer, word) : SF_OK;
}

sf_status sf_buffer_fill(const sf_buffer *buffer, uint32_t word) {
    SF_TRY(sf_buffer_enqueue_fill(buffer, word));
    return buffer->bytes ? sf_device_finish(buffer->device) : SF_OK;
}
