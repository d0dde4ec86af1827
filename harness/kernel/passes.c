#include "harness/kernel/passes.h"

#include "harness/base/numbers.h"
#include "harness/base/support.h"
#include "sync/executor.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_max(const sf_operator *op) { return strcmp(op->name, "max") == 0; }

// fmin and fmax pass over a NaN, so their poison is a value that wins.
static uint32_t poison_for(const sf_operator *op) {
    if (!op->needs_elements)
        return SF_POISON;
    return is_max(op) ? 0x7f7f7f7fU : 0xfefefefeU;
}

static any_element identity_of(const sf_operator *op) {
    if (!op->needs_elements)
        return (any_element){.i64 = 0};
    switch (op->type) {
    case SF_F32:
        return (any_element){.f32 = is_max(op) ? -INFINITY : INFINITY};
    case SF_F64:
        return (any_element){.f64 = is_max(op) ? -INFINITY : INFINITY};
    case SF_I32:
        return (any_element){.i32 = is_max(op) ? INT32_MIN : INT32_MAX};
    default:
        return (any_element){.i64 = is_max(op) ? INT64_MIN : INT64_MAX};
    }
}

sf_status user_passes_plan(const user_program *program, uint64_t length, uint64_t guard,
                           user_passes *passes) {
    *passes =
        (user_passes){program, guard, .lengths = {length}, .plan.device = program->plain.device};
    uint64_t tile = user_program_tile(program);
    if (length == 0)
        return sf_fail(SF_UNSUPPORTED, "an empty input launches no kernel");
    if (length + tile > INT32_MAX)
        return sf_fail(SF_UNSUPPORTED, "%s elements are too many for a kernel that counts in int",
                       size_text(length).text);
    do {
        length = sf_divide_up(length, tile);
        passes->lengths[++passes->count] = length;
    } while (length > 1);
    return SF_OK;
}

void user_passes_free(user_passes *passes) { sf_release_plan(&passes->plan); }

// A kernel that is not told the length gets whole groups, filled up with the identity.
static uint64_t padding_of(const user_passes *passes, unsigned level) {
    if (passes->program->positions[ROLE_LENGTH] != NO_PARAMETER || level == passes->count)
        return 0;
    return passes->lengths[level + 1] * user_program_tile(passes->program) - passes->lengths[level];
}

static sf_status allocate_level(user_passes *passes, unsigned level) {
    uint64_t count = passes->lengths[level] + padding_of(passes, level) + passes->guard;
    sf_need_buffer(&passes->plan, &passes->levels[level],
                   count * passes->program->op->element_bytes, SF_MEMORY_DEVICE, SF_SCRATCH);
    return sf_allocate_plan(&passes->plan);
}

// In one write, as Oclgrind takes only the latest write to a buffer for initialized.
static sf_status fill(user_passes *passes, unsigned level, const void *elements) {
    const sf_operator *op = passes->program->op;
    const sf_buffer *buffer = &passes->levels[level].buffer;
    if (!buffer->handle)
        SF_TRY(allocate_level(passes, level));
    uint32_t *words = allocate(buffer->bytes, 1);
    uint32_t poison = poison_for(op);
    for (uint64_t i = 0; i < buffer->bytes / sizeof *words; i++)
        words[i] = poison;
    uint64_t data_bytes = passes->lengths[level] * op->element_bytes;
    if (elements)
        memcpy(words, elements, data_bytes);
    any_element identity = identity_of(op);
    for (uint64_t i = 0; i < padding_of(passes, level); i++)
        memcpy((char *)words + data_bytes + i * op->element_bytes, &identity, op->element_bytes);
    sf_status status = sf_buffer_write(buffer, words, buffer->bytes);
    free(words);
    return status;
}

static sf_status provide(user_passes *passes, unsigned level) {
    if (passes->levels[level].buffer.handle)
        return SF_OK;
    return padding_of(passes, level) ? fill(passes, level, NULL) : allocate_level(passes, level);
}

sf_status user_passes_load(user_passes *passes, const void *elements) {
    return fill(passes, 0, elements);
}

sf_status user_passes_poison(user_passes *passes) {
    for (unsigned level = 1; level <= passes->count; level++)
        SF_TRY(fill(passes, level, NULL));
    return SF_OK;
}

static sf_status build(user_passes *passes) {
    for (unsigned pass = 0; pass < passes->count; pass++) {
        SF_TRY(provide(passes, pass + 1));
        SF_TRY(user_program_add_pass(passes->program, &passes->plan,
                                     pass ? &passes->levels[pass].buffer : &passes->input,
                                     passes->lengths[pass], &passes->levels[pass + 1].buffer));
    }
    return SF_OK;
}

sf_status user_passes_run(user_passes *passes, const sf_buffer *input, sf_accumulator *total) {
    const sf_operator *op = passes->program->op;
    passes->input = input ? *input : passes->levels[0].buffer;
    if (passes->plan.pass_count < passes->count) {
        sf_clear_passes(&passes->plan);
        SF_TRY(build(passes));
    }
    SF_TRY(sf_enqueue(&passes->plan));
    any_element result;
    SF_TRY(sf_buffer_read(&passes->levels[passes->count].buffer, &result, op->element_bytes));
    op->fold_serial((const void *[]){&result, &result}, 0, 1, total);
    return SF_OK;
}

sf_status user_passes_inspect(const user_passes *passes, output_faults *faults) {
    size_t bytes = passes->program->op->element_bytes;
    uint32_t word = poison_for(passes->program->op);
    const uint32_t untouched[] = {word, word};
    *faults = (output_faults){0};
    for (unsigned level = 1; level <= passes->count; level++) {
        const sf_buffer *output = &passes->levels[level].buffer;
        uint64_t length = passes->lengths[level];
        uint64_t end = output->bytes / bytes;
        char *slots = allocate(output->bytes, 1);
        sf_status status = sf_buffer_read(output, slots, output->bytes);
        for (uint64_t i = 0; i < end; i++) {
            bool is_poison = memcmp(slots + i * bytes, untouched, bytes) == 0;
            faults->skipped_a_slot |= i < length && is_poison;
            faults->wrote_past_the_end |= i >= end - passes->guard && !is_poison;
        }
        free(slots);
        SF_TRY(status);
    }
    return SF_OK;
}
