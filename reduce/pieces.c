#include "reduce/pieces.h"

#include "reduce/kept.h"

uint64_t sf_piece_limit(const sf_device_info *device, const sf_operator *op) {
    // An upload reaches full speed far below this, and others may want the rest of a GPU's memory.
    enum { UPLOADED_BYTES = 256 << 20, IN_PLACE_BYTES = 1 << 30, SHARE_OF_MEMORY = 8 };
    uint64_t bytes = device->is_cpu ? IN_PLACE_BYTES : UPLOADED_BYTES;
    bytes =
        sf_least(sf_least(bytes, device->max_buffer_bytes), device->memory_bytes / SHARE_OF_MEMORY);
    return bytes / op->element_bytes;
}

sf_status sf_for_each_piece(sf_device *device, const sf_operator *op, const void *const *inputs,
                            uint64_t count, sf_piece_handler *handle, void *context) {
    uint64_t limit = sf_piece_limit(sf_device_describe(device), op);
    sf_buffer *kept;
    SF_TRY(sf_kept_inputs(device, &kept));
    // OpenCL does not allow two buffers on the same memory.
    unsigned distinct = op->inputs == 2 && inputs[0] != inputs[1] ? 2 : 1;
    sf_status status = SF_OK;
    for (uint64_t done = 0; done < count && status == SF_OK; done += limit) {
        uint64_t length = sf_least(limit, count - done);
        uint64_t bytes = length * op->element_bytes;
        for (unsigned i = 0; i < distinct && status == SF_OK; i++)
            status = sf_buffer_show(device, (const char *)inputs[i] + done * op->element_bytes,
                                    bytes, &kept[i]);
        sf_buffer pieces[] = {sf_buffer_slice(&kept[0], 0, bytes),
                              sf_buffer_slice(&kept[distinct - 1], 0, bytes)};
        if (status == SF_OK)
            status = handle(context, pieces, length);
    }
    for (unsigned i = 0; i < distinct; i++)
        sf_buffer_hide(&kept[i]);
    return status;
}
