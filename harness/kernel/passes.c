#include "harness/kernel/passes.h"

#include "harness/base/support.h"
#include "harness/kernel/scalars.h"
#include "harness/kernel/trial_input.h"
#include "reduce/scan/form.h"
#include "sync/executor.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { SPARE_GROUPS = 16 };

static bool can_repeat(const user_program *program) {
    const kernel_contract *contract = &program->contract;
    return !names_a_scan(contract->op) && contract->result == RESULT_SLOTS &&
           contract->pitch == contract->slots && !contract->first &&
           2 * contract->slots <= contract->tile && !contract->starts_at_identity &&
           contract->lengths != LENGTHS_FIXED && !user_program_mixes_types(program) &&
           contract_position(contract, ROLE_FACTOR) == NO_PARAMETER &&
           contract_position(contract, ROLE_ROW) == NO_PARAMETER;
}

sf_status user_passes_plan(const user_program *program, uint64_t length, pass_options options,
                           user_passes *passes) {
    const kernel_contract *contract = &program->contract;
    *passes = (user_passes){program, options.guard, .plan.device = program->device};
    if (length == 0)
        return sf_fail(SF_UNSUPPORTED, "an empty input launches no kernel");
    if (length + contract->tile > INT32_MAX)
        return sf_fail(SF_UNSUPPORTED, "%s elements are too many for a kernel that counts in int",
                       size_text(length).text);
    if (contract->most && length > contract->most)
        return sf_fail(SF_UNSUPPORTED, "%s takes at most %" PRIu64 " elements", program->plain.name,
                       contract->most);
    launch_shape shape;
    do {
        shape = passes->shapes[passes->count++] =
            contract_shape(contract, length, options.most_groups);
        length = shape.groups * contract->slots;
    } while (options.repeats && shape.groups > 1 && can_repeat(program));
    return SF_OK;
}

void user_passes_free(user_passes *passes) { sf_release_plan(&passes->plan); }

static unsigned last_level(const user_passes *passes) {
    return contract_position(&passes->program->contract, ROLE_OUTPUT) == NO_PARAMETER
               ? 0
               : passes->count;
}

static const sf_parameter *parameter_of(const user_passes *passes, unsigned level) {
    return user_program_parameter(passes->program, level ? ROLE_OUTPUT : ROLE_INPUT);
}

// The scalars that belong to the kernel, and those that a next pass takes as well.
static uint64_t used_of(const user_passes *passes, unsigned level) {
    const kernel_contract *contract = &passes->program->contract;
    if (level < passes->count)
        return passes->shapes[level].length;
    if (names_a_scan(contract->op))
        return passes->shapes[0].held;
    return MAX(passes->shapes[level - 1].groups * contract->pitch, contract->slots);
}

static uint64_t held_of(const user_passes *passes, unsigned level) {
    return level < passes->count ? passes->shapes[level].held : used_of(passes, level);
}

// In one write, as Oclgrind takes only the latest write to a buffer for initialized.
static sf_status write_whole(user_passes *passes, sf_plan_buffer *buffer, const void *content,
                             uint64_t bytes) {
    if (!buffer->buffer.handle) {
        sf_need_buffer(&passes->plan, buffer, bytes, SF_MEMORY_DEVICE, SF_SCRATCH);
        SF_TRY(sf_allocate_plan(&passes->plan));
    }
    return sf_buffer_write(&buffer->buffer, content, bytes);
}

static sf_status fill(user_passes *passes, unsigned level, const void *elements,
                      sf_plan_buffer *buffer) {
    const sf_operator *op = passes->program->op;
    const sf_parameter *parameter = parameter_of(passes, level);
    uint64_t held = held_of(passes, level), bytes = (held + passes->guard) * parameter->bytes;
    bytes = sf_divide_up(bytes, sizeof(uint32_t)) * sizeof(uint32_t);
    g_autofree uint32_t *words = allocate(bytes, 1);
    uint32_t poison = scalar_poison(op, parameter);
    for (uint64_t i = 0; i < bytes / sizeof *words; i++)
        words[i] = poison;
    if (elements && !scalar_is_narrow(parameter))
        memcpy(words, elements, used_of(passes, level) * parameter->bytes);
    for (uint64_t i = 0; elements && scalar_is_narrow(parameter) && i < used_of(passes, level); i++)
        scalar_store_as(parameter, scalar_at(op->type, elements, i), words, i);
    bool starts = level && passes->program->contract.starts_at_identity;
    for (uint64_t i = starts ? 0 : used_of(passes, level); i < held; i++)
        scalar_store_as(parameter, scalar_identity(op, parameter), words, i);
    return write_whole(passes, buffer, words, bytes);
}

static sf_status fill_level(user_passes *passes, unsigned level, const void *elements) {
    return fill(passes, level, elements, &passes->levels[level]);
}

sf_status user_passes_load(user_passes *passes, const void *elements) {
    const sf_operator *op = passes->program->op;
    int factor = contract_position(&passes->program->contract, ROLE_FACTOR);
    if (factor == NO_PARAMETER)
        return fill_level(passes, 0, elements);
    uint64_t count = passes->shapes[0].length;
    g_autofree void *signs = allocate(count, op->element_bytes),
                    *quotients = allocate(count, op->element_bytes);
    bool has_signs = parameter_of(passes, 0)->number != SF_NUMBER_UNSIGNED;
    for (uint64_t i = 0; i < count; i++) {
        int sign = has_signs && trial_draw(0, i) % 2 ? -1 : 1;
        scalar_store(op->type, sign, signs, i);
        scalar_store(op->type, sign * scalar_at(op->type, elements, i), quotients, i);
    }
    SF_TRY(fill(passes, 0, signs, &passes->others[factor]));
    return fill_level(passes, 0, quotients);
}

sf_status user_passes_poison(user_passes *passes) {
    for (unsigned level = 1; level <= last_level(passes); level++)
        SF_TRY(fill_level(passes, level, NULL));
    return SF_OK;
}

// What the kernel's host code would do before each launch.
static sf_status reset(user_passes *passes) {
    const kernel_contract *contract = &passes->program->contract;
    for (unsigned level = 1; level <= last_level(passes); level++)
        if (contract->starts_at_identity || !passes->levels[level].buffer.handle)
            SF_TRY(fill_level(passes, level, NULL));
    uint64_t bytes =
        (passes->shapes[0].groups + SPARE_GROUPS) * MAX(contract->spare_bytes, sizeof(double));
    for (int i = 0; i < SF_MAX_PLAIN_PARAMETERS; i++) {
        if (contract->roles[i] != ROLE_ZEROS)
            continue;
        g_autofree void *zeros = allocate(bytes, 1);
        SF_TRY(write_whole(passes, &passes->others[i], zeros, bytes));
    }
    return SF_OK;
}

static sf_status build(user_passes *passes) {
    sf_clear_passes(&passes->plan);
    for (unsigned pass = 0; pass < passes->count; pass++) {
        const sf_buffer *buffers[SF_MAX_PLAIN_PARAMETERS];
        for (int i = 0; i < SF_MAX_PLAIN_PARAMETERS; i++) {
            parameter_role role = passes->program->contract.roles[i];
            buffers[i] =
                role == ROLE_OUTPUT ? &passes->levels[pass + 1].buffer : &passes->others[i].buffer;
            if (role == ROLE_INPUT)
                buffers[i] = pass ? &passes->levels[pass].buffer : &passes->input;
        }
        SF_TRY(
            user_program_add_pass(passes->program, &passes->plan, passes->shapes[pass], buffers));
    }
    return SF_OK;
}

static sf_status combine_results(const user_passes *passes, sf_accumulator *total) {
    const kernel_contract *contract = &passes->program->contract;
    const sf_operator *op = passes->program->op;
    const sf_parameter *output = user_program_parameter(passes->program, ROLE_OUTPUT);
    bool is_total = contract->result == RESULT_TOTAL || contract->result == RESULT_ATOMIC;
    uint64_t groups = is_total ? 1 : passes->shapes[passes->count - 1].groups;
    uint64_t end = contract->first + (groups - 1) * contract->pitch + contract->slots;
    const sf_buffer *buffer =
        last_level(passes) ? &passes->levels[passes->count].buffer : &passes->input;
    g_autofree void *left = allocate(end, output->bytes);
    g_autofree void *results = allocate(groups * contract->slots, op->element_bytes);
    SF_TRY(sf_buffer_read(buffer, left, MIN(end * output->bytes, buffer->bytes)));
    for (uint64_t i = 0; i < groups * contract->slots; i++) {
        long double value = scalar_at(scalar_type(output), left,
                                      contract->first + i / contract->slots * contract->pitch +
                                          i % contract->slots);
        if (op->needs_elements && output->number == SF_NUMBER_UNSIGNED && value < 0)
            value = INFINITY;
        scalar_store(op->type, value, results, i);
    }
    op->fold_serial((const void *[]){results, results}, 0, groups * contract->slots, total);
    return SF_OK;
}

static sf_status launch(user_passes *passes, const sf_buffer *input) {
    passes->input = input ? *input : passes->levels[0].buffer;
    SF_TRY(reset(passes));
    if (passes->plan.pass_count < passes->count)
        SF_TRY(build(passes));
    return sf_enqueue(&passes->plan);
}

sf_status user_passes_run(user_passes *passes, const sf_buffer *input, sf_accumulator *total) {
    SF_TRY(launch(passes, input));
    return combine_results(passes, total);
}

static sf_status inspect(const user_passes *passes, output_faults *faults) {
    const kernel_contract *contract = &passes->program->contract;
    const sf_parameter *parameter = user_program_parameter(passes->program, ROLE_OUTPUT);
    uint32_t word = scalar_poison(passes->program->op, parameter);
    const uint32_t untouched[] = {word, word};
    for (unsigned level = 1; level <= last_level(passes); level++) {
        const sf_buffer *output = &passes->levels[level].buffer;
        uint64_t due = contract->result == RESULT_SLOTS && contract->pitch == contract->slots
                           ? used_of(passes, level)
                           : 1;
        g_autofree char *slots = allocate(output->bytes, 1);
        SF_TRY(sf_buffer_read(output, slots, output->bytes));
        for (uint64_t i = 0; i < output->bytes / parameter->bytes; i++) {
            bool is_poison = memcmp(slots + i * parameter->bytes, untouched, parameter->bytes) == 0;
            faults->skipped_a_slot |= i < due && is_poison;
            faults->wrote_past_the_end |= i >= held_of(passes, level) && !is_poison;
        }
    }
    return SF_OK;
}

static sf_status try_planned(user_passes *passes, const void *elements, sf_value *result,
                             output_faults *faults) {
    sf_accumulator total;
    SF_TRY(user_passes_load(passes, elements));
    SF_TRY(user_passes_run(passes, NULL, &total));
    SF_TRY(inspect(passes, faults));
    if (passes->program->op->finish(&total, result) != SF_OK) // poison that does not even fit
        *result = (sf_value){SF_I64, .integer = INT64_MIN};
    return SF_OK;
}

sf_status user_passes_try(const user_program *program, const void *elements, uint64_t length,
                          pass_options options, sf_value *result, output_faults *faults) {
    user_passes passes;
    *faults = (output_faults){0};
    SF_TRY(user_passes_plan(program, length, options, &passes));
    sf_status status = try_planned(&passes, elements, result, faults);
    user_passes_free(&passes);
    return status;
}

static sf_status scan_planned(user_passes *passes, const void *elements, void *results,
                              output_faults *faults) {
    const sf_parameter *output = user_program_parameter(passes->program, ROLE_OUTPUT);
    uint64_t length = passes->shapes[0].length;
    g_autofree void *left = allocate(length, output->bytes);
    SF_TRY(user_passes_load(passes, elements));
    SF_TRY(launch(passes, NULL));
    SF_TRY(
        sf_buffer_read(&passes->levels[last_level(passes)].buffer, left, length * output->bytes));
    for (uint64_t i = 0; i < length; i++)
        scalar_store(sf_scan_result_type(passes->program->op),
                     scalar_at(scalar_type(output), left, i), results, i);
    return inspect(passes, faults);
}

sf_status user_passes_scan(const user_program *program, const void *elements, uint64_t length,
                           pass_options options, void *results, output_faults *faults) {
    user_passes passes;
    *faults = (output_faults){0};
    SF_TRY(user_passes_plan(program, length, options, &passes));
    sf_status status = scan_planned(&passes, elements, results, faults);
    user_passes_free(&passes);
    return status;
}
