#include "harness/experiments/workload.h"

#include "harness/experiments/needle.h"

#include <math.h>

enum { LINE_BYTES = 64 };

void workload_split(const workload *input, const sf_buffer *copy, sf_buffer inputs[SF_MAX_INPUTS]) {
    for (unsigned i = 0; i < SF_MAX_INPUTS; i++)
        inputs[i] = sf_buffer_slice(copy, i < input->op->inputs ? i * input->input_pitch : 0,
                                    input->count * sf_type_bytes(input->op->type));
}

static sf_status allocate_guarded(const workload *input, sf_device *device, workload_copy *copy) {
    copy->holds = INPUT_KINDS;
    SF_TRY(sf_buffer_allocate(device, input->bytes + GUARD_BYTES, SF_MEMORY_DEVICE, &copy->buffer));
    uint64_t first_end = input->count * sf_type_bytes(input->op->type);
    sf_buffer gap = sf_buffer_slice(&copy->buffer, first_end, input->input_pitch - first_end);
    sf_buffer guard = sf_buffer_slice(&copy->buffer, input->bytes, GUARD_BYTES);
    SF_TRY(sf_buffer_fill(&gap, SF_POISON));
    return sf_buffer_fill(&guard, SF_POISON);
}

static sf_status refill(const workload *input, input_kind kind, workload_copy *copy) {
    sf_buffer inputs[SF_MAX_INPUTS];
    workload_split(input, &copy->buffer, inputs);
    for (unsigned i = 0; copy->holds != kind && i < input->op->inputs; i++)
        SF_TRY(sf_generate(&input->recipes[kind][i], &inputs[i]));
    copy->holds = kind;
    return SF_OK;
}

sf_status workload_on_host(workload *input, input_kind kind, const sf_buffer **buffer) {
    // A CPU device's view of this memory has to go before the memory changes.
    for (size_t i = 0; input->on_host.holds != kind && i < MOST_DEVICES; i++) {
        sf_buffer *view = &input->on_devices[i].buffer;
        if (view->device && sf_device_describe(view->device)->is_cpu)
            sf_buffer_free(view);
    }
    *buffer = &input->on_host.buffer;
    return refill(input, kind, &input->on_host);
}

// The device's own, or else a vacant one.
static workload_copy *copy_for(workload *input, const sf_device *device) {
    workload_copy *vacant = NULL;
    for (workload_copy *copy = input->on_devices; copy < input->on_devices + MOST_DEVICES; copy++) {
        if (copy->buffer.device == device)
            return copy;
        if (!copy->buffer.device)
            vacant = copy;
    }
    return vacant;
}

sf_status workload_on(workload *input, sf_device *device, input_kind kind,
                      const sf_buffer **buffer) {
    const sf_device_info *info = sf_device_describe(device);
    if (!info->prelude)
        return workload_on_host(input, kind, buffer);
    workload_copy *copy = copy_for(input, device);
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
    input->references[kind] =
        sf_reference_of(input->op, words, (const char *)words + input->input_pitch, input->count);
    return SF_OK;
}

sf_status workload_open(workload *input, sf_device *host, const sf_operator *op, uint64_t count,
                        uint64_t seed, double condition) {
    uint64_t bytes = count * sf_type_bytes(op->type);
    uint64_t pitch = (bytes / LINE_BYTES + 1) * LINE_BYTES;
    *input = (workload){op, count, bytes + (op->inputs - 1) * pitch, pitch, .seed = seed};
    // Around zero, the error bound of a long f32 sum would be larger than the sum.
    sf_pattern real = op->rounds && op->type == SF_F32 ? SF_POSITIVE : SF_UNIFORM;
    // A second input keeps the known sums exact, and the real ones of integers within 64 bits.
    const sf_pattern patterns[INPUT_KINDS][SF_MAX_INPUTS] = {
        [INPUT_KNOWN] = {is_search(op) ? plateau_for(op) : SF_SMALL_INTEGERS, SF_SIGNS},
        [INPUT_REAL] = {real, op->rounds ? real : SF_SMALL_INTEGERS}};
    for (input_kind kind = 0; kind < INPUT_KINDS; kind++)
        for (unsigned i = 0; i < SF_MAX_INPUTS; i++)
            input->recipes[kind][i] =
                (sf_recipe){op->type, patterns[kind][i], i ? ~seed : seed, .count = count};
    if (condition > 0) {
        input->recipes[INPUT_REAL][0].pattern = SF_CANCELLING;
        input->recipes[INPUT_REAL][0].shift = (uint32_t)lround(log2(condition / 2));
    }
    SF_TRY(allocate_guarded(input, host, &input->on_host));
    SF_TRY(learn_answer(input, INPUT_REAL));
    // A total of zero would let a kernel pass that does nothing.
    const sf_value *total = &input->references[INPUT_KNOWN].value;
    do {
        input->recipes[INPUT_KNOWN][0].seed++;
        SF_TRY(learn_answer(input, INPUT_KNOWN));
    } while (count > 1 && !is_search(op) && total->real == 0 && total->integer == 0);
    return SF_OK;
}

sf_status workload_use_patterns(workload *input, const sf_pattern patterns[SF_MAX_INPUTS]) {
    for (unsigned i = 0; i < SF_MAX_INPUTS; i++)
        input->recipes[INPUT_REAL][i].pattern = patterns[i];
    return learn_answer(input, INPUT_REAL);
}

void workload_close(workload *input) {
    for (size_t i = 0; i < MOST_DEVICES; i++)
        sf_buffer_free(&input->on_devices[i].buffer);
    sf_buffer_free(&input->on_host.buffer);
}
