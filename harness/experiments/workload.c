#include "harness/experiments/workload.h"

static sf_status allocate_guarded(const workload *input, sf_device *device, workload_copy *copy) {
    SF_TRY(sf_buffer_allocate(device, input->bytes + GUARD_BYTES, SF_MEMORY_DEVICE, &copy->buffer));
    sf_buffer guard = sf_buffer_slice(&copy->buffer, input->bytes, GUARD_BYTES);
    return sf_buffer_fill(&guard, SF_POISON);
}

static sf_status refill(const workload *input, input_kind kind, workload_copy *copy) {
    if (copy->holds != kind)
        SF_TRY(sf_generate(&input->recipes[kind], &copy->buffer));
    copy->holds = kind;
    return SF_OK;
}

sf_status workload_on_host(workload *input, input_kind kind, const sf_buffer **buffer) {
    // A CPU device's view of this memory has to go before the memory changes.
    sf_device *viewer = input->on_device.buffer.device;
    if (input->on_host.holds != kind && viewer && sf_device_describe(viewer)->is_cpu)
        sf_buffer_free(&input->on_device.buffer);
    *buffer = &input->on_host.buffer;
    return refill(input, kind, &input->on_host);
}

sf_status workload_on(workload *input, sf_device *device, input_kind kind,
                      const sf_buffer **buffer) {
    const sf_device_info *info = sf_device_describe(device);
    if (!info->prelude)
        return workload_on_host(input, kind, buffer);
    workload_copy *copy = &input->on_device;
    *buffer = &copy->buffer;
    if (!info->is_cpu) {
        if (!copy->buffer.handle)
            SF_TRY(allocate_guarded(input, device, copy));
        return refill(input, kind, copy);
    }
    const sf_buffer *memory;
    SF_TRY(workload_on_host(input, kind, &memory));
    if (copy->buffer.handle)
        return SF_OK;
    return sf_buffer_wrap(device, memory->handle, memory->bytes, &copy->buffer);
}

static sf_status learn_answer(workload *input, input_kind kind) {
    const sf_buffer *buffer;
    input->on_host.holds = INPUT_KINDS;
    SF_TRY(workload_on_host(input, kind, &buffer));
    const uint32_t *words = buffer->handle;
    uint32_t checksum = 0;
    for (uint64_t i = 0; i < input->bytes / sizeof *words; i++)
        checksum += words[i];
    input->checksums[kind] = checksum;
    return sf_reference_compute(input->op, buffer->handle, input->recipes[kind].count,
                                &input->references[kind]);
}

sf_status workload_open(workload *input, sf_device *host, const sf_operator *op, uint64_t count,
                        uint64_t seed) {
    *input = (workload){op,
                        count * sf_type_bytes(op->type),
                        {[INPUT_KNOWN] = {op->type, SF_SMALL_INTEGERS, seed, count},
                         [INPUT_REAL] = {op->type, SF_UNIFORM, seed, count}},
                        .on_device.holds = INPUT_KINDS};
    SF_TRY(allocate_guarded(input, host, &input->on_host));
    SF_TRY(learn_answer(input, INPUT_REAL));
    // A total of zero would let a kernel pass that does nothing.
    const sf_value *total = &input->references[INPUT_KNOWN].value;
    do {
        input->recipes[INPUT_KNOWN].seed++;
        SF_TRY(learn_answer(input, INPUT_KNOWN));
    } while (count > 1 && total->real == 0 && total->integer == 0);
    return SF_OK;
}

void workload_close(workload *input) {
    sf_buffer_free(&input->on_device.buffer);
    sf_buffer_free(&input->on_host.buffer);
}
