#include "harness/experiments/workload.h"

#include <math.h>
#include <string.h>

enum { LINE_BYTES = 64 };

bool is_search(const sf_operator *op) { return op->needs_elements; }

// Zero would win on either, and so would poison.
sf_pattern plateau_for(const sf_operator *op) { return strstr(op->name, "max") ? SF_LOW : SF_HIGH; }

void workload_split(const workload *input, const sf_buffer *copy, sf_buffer inputs[SF_MAX_INPUTS]) {
    for (unsigned i = 0; i < SF_MAX_INPUTS; i++)
        inputs[i] = sf_buffer_slice(copy, i < input->op->inputs ? i * input->input_pitch : 0,
                                    input->count * sf_type_bytes(input->op->type));
}

static sf_status generate(const void *context, input_kind kind, const sf_buffer *copy) {
    const workload *input = context;
    sf_buffer inputs[SF_MAX_INPUTS];
    workload_split(input, copy, inputs);
    for (unsigned i = 0; i < input->op->inputs; i++)
        SF_TRY(sf_generate(&input->recipes[kind][i], &inputs[i]));
    return SF_OK;
}

sf_status workload_on(workload *input, sf_device *device, input_kind kind,
                      const sf_buffer **buffer) {
    return array_holding(&input->array, device, kind, generate, input, buffer);
}

sf_status workload_on_host(workload *input, input_kind kind, const sf_buffer **buffer) {
    return workload_on(input, input->array.on_host.device, kind, buffer);
}

static sf_status learn_answer(workload *input, input_kind kind) {
    const sf_buffer *buffer;
    array_edit(&input->array);
    SF_TRY(workload_on_host(input, kind, &buffer));
    const uint32_t *words = buffer->handle;
    uint32_t checksum = 0;
    for (uint64_t i = 0; i < input->array.bytes / sizeof *words; i++)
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
    *input = (workload){op, count, pitch, .seed = seed};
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
    SF_TRY(array_open(&input->array, host, bytes + (op->inputs - 1) * pitch));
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

void workload_close(workload *input) { array_close(&input->array); }
