#include "harness/kernel/user_variant.h"

#include "harness/base/support.h"
#include "harness/kernel/passes.h"
#include "kernels/runtime/files.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    user_program program;
    user_passes passes;
    bool has_copy; // of the input of the next run
} user_instance;

static sf_status check(const reduction_variant *who, const sf_device_info *device,
                       const sf_operator *op) {
    return user_program_check(who->detail, device, op);
}

static sf_status prepare(variant_instance *self, what_ran *ran) {
    const kernel_file *file = self->who->detail;
    user_instance *state = self->state = allocate(1, sizeof *state);
    const user_program *program = &state->program;
    SF_TRY(user_program_build(file, self->device, self->op, false, &state->program));
    uint64_t guard = sf_device_describe(self->device)->is_simulated ? 0 : program->group_size;
    SF_TRY(user_passes_plan(program, self->count, guard, &state->passes));
    // At worst, one work-item adds up its group's results one by one.
    self->depth = (uint64_t)state->passes.count * (program->items + program->group_size);
    uint64_t hash = sf_hash(SF_HASH_START, file->text, strlen(file->text));
    *ran = (what_ran){.kernel = intern(program->plain.name),
                      .source_hash = intern_format("%016" PRIx64, hash),
                      .group_size = some_count(program->group_size),
                      .items = some_count(program->items),
                      .groups = some_count(state->passes.lengths[1]),
                      .passes = some_count(state->passes.count)};
    return SF_OK;
}

static sf_status poison(variant_instance *self) {
    return user_passes_poison(&((user_instance *)self->state)->passes);
}

static bool takes_length(const user_program *program) {
    return program->positions[ROLE_LENGTH] != NO_PARAMETER;
}

static sf_status copy_input(variant_instance *self, const sf_buffer *inputs) {
    user_instance *state = self->state;
    const user_program *program = &state->program;
    if (program->plain.parameters[program->positions[ROLE_INPUT]].is_const && takes_length(program))
        return SF_OK;
    void *elements = allocate(self->count, self->op->element_bytes);
    sf_status status = sf_buffer_read(inputs, elements, self->count * self->op->element_bytes);
    if (status == SF_OK)
        status = user_passes_load(&state->passes, elements);
    free(elements);
    state->has_copy = true;
    return status;
}

static sf_status run(variant_instance *self, const sf_buffer *inputs, sf_accumulator *total) {
    user_instance *state = self->state;
    if (!state->has_copy && !takes_length(&state->program))
        SF_TRY(copy_input(self, inputs));
    const sf_buffer *input = state->has_copy ? NULL : inputs;
    state->has_copy = false;
    return user_passes_run(&state->passes, input, total);
}

static void free_scratch(variant_instance *self) {
    user_passes_free(&((user_instance *)self->state)->passes);
}

static void release(variant_instance *self) {
    user_instance *state = self->state;
    user_passes_free(&state->passes);
    user_program_release(&state->program);
    free(state);
}

static const variant_functions functions = {check,        prepare, poison,    run,
                                            free_scratch, release, copy_input};

reduction_variant user_variant(const kernel_file *file) {
    return (reduction_variant){file->label, "A kernel of your own.", &functions,
                               kernel_file_backend(file), .detail = file};
}
