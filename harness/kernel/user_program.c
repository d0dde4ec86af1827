#include "harness/kernel/user_program.h"

#include "harness/kernel/control.h"
#include "harness/kernel/findings.h"
#include "reduce/operators.h"

#include <glib.h>
#include <string.h>

#define EXPECTED_PARAMETERS                                                                        \
    "a kernel takes an input pointer, an output pointer, a length, and optionally local scratch"

sf_status user_program_check(const kernel_file *file, const sf_device_info *device,
                             const sf_operator *op) {
    if (strcmp(sf_language_of(device->backend), kernel_file_backend(file)) != 0)
        return sf_fail(SF_UNSUPPORTED, "%s runs on %s devices, not on %s", file->label,
                       kernel_file_backend(file), device->id);
    if (op->inputs != 1 || strncmp(op->name, "arg", 3) == 0)
        return sf_fail(SF_UNSUPPORTED, "a kernel file computes sum, min or max, not %s", op->name);
    return SF_OK;
}

static const sf_parameter *parameter_for(const user_program *program, parameter_role role) {
    return &program->plain.parameters[program->positions[role]];
}

static sf_status assign_roles(user_program *program) {
    const sf_plain_kernel *plain = &program->plain;
    int *positions = program->positions;
    for (parameter_role role = 0; role < ROLES; role++)
        positions[role] = NO_PARAMETER;
    if (plain->parameter_count > SF_MAX_PLAIN_PARAMETERS)
        return sf_fail(SF_INVALID, "%s has %u parameters; " EXPECTED_PARAMETERS, plain->name,
                       plain->parameter_count);
    for (int i = 0; i < (int)plain->parameter_count; i++) {
        const sf_parameter *parameter = &plain->parameters[i];
        parameter_role role = positions[ROLE_INPUT] == NO_PARAMETER ? ROLE_INPUT : ROLE_OUTPUT;
        if (parameter->kind != SF_PARAMETER_GLOBAL)
            role = parameter->kind == SF_PARAMETER_LOCAL ? ROLE_SCRATCH : ROLE_LENGTH;
        bool is_no_integer =
            parameter->number == SF_NUMBER_FLOAT || parameter->number == SF_NUMBER_OTHER;
        if (positions[role] != NO_PARAMETER || (role == ROLE_LENGTH && is_no_integer))
            return sf_fail(SF_INVALID, "parameter %d of %s has no role; " EXPECTED_PARAMETERS,
                           i + 1, plain->name);
        positions[role] = i;
    }
    if (positions[ROLE_OUTPUT] == NO_PARAMETER)
        return sf_fail(SF_INVALID, "%s lacks a global pointer; " EXPECTED_PARAMETERS, plain->name);
    if (parameter_for(program, ROLE_OUTPUT)->is_const) {
        int second = positions[ROLE_OUTPUT];
        positions[ROLE_OUTPUT] = positions[ROLE_INPUT];
        positions[ROLE_INPUT] = second;
    }
    if (parameter_for(program, ROLE_OUTPUT)->is_const)
        return sf_fail(SF_INVALID, "both pointers of %s are const, so it has no output",
                       plain->name);
    return SF_OK;
}

// Leaves `type` as it is if a typedef hides the kernel's, and the user has said what it is.
static sf_status find_type(const user_program *program, bool is_stated, sf_type *type) {
    const sf_parameter *input = parameter_for(program, ROLE_INPUT);
    const sf_parameter *output = parameter_for(program, ROLE_OUTPUT);
    const char *name = program->plain.name;
    if (input->number != output->number || input->bytes != output->bytes)
        return sf_fail(SF_INVALID,
                       "the input and output of %s differ in type, and each pass must read what "
                       "the one before wrote",
                       name);
    if (input->number == SF_NUMBER_UNKNOWN)
        return is_stated ? SF_OK
                         : sf_fail(SF_INVALID,
                                   "a typedef hides the elements of %s; say with --type what they "
                                   "are",
                                   name);
    if (input->number == SF_NUMBER_OTHER)
        return sf_fail(SF_INVALID, "the elements of %s must be T, float, double, int or long",
                       name);
    // An unsigned sum has the bits of the signed one.
    if (input->number == SF_NUMBER_UNSIGNED && program->op->needs_elements)
        return sf_fail(SF_UNSUPPORTED, "%s takes signed elements, and those of %s are unsigned",
                       program->op->name, name);
    if (input->number == SF_NUMBER_FLOAT)
        *type = input->bytes == 4 ? SF_F32 : SF_F64;
    else
        *type = input->bytes == 4 ? SF_I32 : SF_I64;
    return SF_OK;
}

// A compiler that names a line has read the kernel. One that does not may be unable to work at all.
static sf_status check_compiler(const kernel_file *file, sf_device *device, const char *log) {
    if (findings_from_compiler(log).count)
        return SF_OK;
    kernel_file control = control_kernel_for(file);
    sf_plain_kernel plain;
    sf_status status = sf_plain_kernel_build(
        device, &(sf_plain_source){control.text, NULL, SF_I32, USUAL_GROUP_SIZE}, &plain);
    sf_plain_kernel_release(&plain);
    kernel_file_release(&control);
    if (status == SF_OK)
        return SF_OK;
    g_autofree char *cause = g_strstrip(g_strdup(sf_last_error()));
    return sf_fail(SF_DEVICE_ERROR, "%s cannot compile any kernel (%s)",
                   sf_device_describe(device)->id, cause);
}

static sf_status compile(const kernel_file *file, sf_device *device, user_program *program) {
    const sf_device_info *info = sf_device_describe(device);
    if (program->group_size > info->max_group_size)
        return sf_fail(SF_UNSUPPORTED, "a group of %u is above the limit of %s, %u",
                       program->group_size, info->id, info->max_group_size);
    sf_plain_kernel_release(&program->plain);
    sf_plain_source source = {file->text, file->kernel, program->op->type, program->group_size};
    sf_status status = sf_plain_kernel_build(device, &source, &program->plain);
    if (status != SF_DEVICE_ERROR || program->plain.program)
        return status == SF_OK ? assign_roles(program) : status;
    g_autofree char *log = g_strdup(sf_last_error());
    SF_TRY(check_compiler(file, device, log));
    program->is_rejected = true;
    return sf_fail(SF_INVALID, "%s does not compile: %s", file->label, log);
}

static sf_status check_group_size(const user_program *program) {
    const sf_plain_kernel *plain = &program->plain;
    if (plain->required_group_size && plain->required_group_size != program->group_size)
        return sf_fail(SF_UNSUPPORTED, "%s requires groups of %u, not %u", plain->name,
                       plain->required_group_size, program->group_size);
    if (program->group_size > plain->kernel.max_group_size)
        return sf_fail(SF_UNSUPPORTED, "a group of %u is above this device's limit for %s, %u",
                       program->group_size, plain->name, plain->kernel.max_group_size);
    if (user_program_tile(program) < 2)
        return sf_fail(SF_INVALID, "a group that takes one element reduces nothing; raise "
                                   "--group-size or --items");
    return SF_OK;
}

sf_status user_program_build(const kernel_file *file, sf_device *device, const sf_operator *op,
                             bool follows_pointer, user_program *program) {
    *program = (user_program){.op = op,
                              .group_size = file->group_size ? file->group_size : USUAL_GROUP_SIZE,
                              .items = file->items};
    SF_TRY(user_program_check(file, sf_device_describe(device), op));
    SF_TRY(compile(file, device, program));
    sf_type type = op->type;
    SF_TRY(find_type(program, !follows_pointer, &type));
    if (type != op->type && !follows_pointer)
        return sf_fail(SF_UNSUPPORTED, "%s is written for %s, not for %s", program->plain.name,
                       sf_type_name(type), sf_type_name(op->type));
    unsigned required = file->group_size ? 0 : program->plain.required_group_size;
    if (type != op->type || (required && required != program->group_size)) {
        program->group_size = required ? required : program->group_size;
        SF_TRY(sf_operator_find(op->name, type, &program->op));
        SF_TRY(compile(file, device, program));
    }
    return check_group_size(program);
}

void user_program_release(user_program *program) { sf_plain_kernel_release(&program->plain); }

uint64_t user_program_tile(const user_program *program) {
    return (uint64_t)program->group_size * program->items;
}

sf_status user_program_add_pass(const user_program *program, sf_device_plan *plan,
                                const sf_buffer *input, uint64_t count, const sf_buffer *output) {
    const int *positions = program->positions;
    uint32_t narrow_count = (uint32_t)count;
    // Trees that start with two elements per work-item often keep both in local memory.
    size_t slots = (size_t)program->group_size * (program->items > 1 ? 2 : 1);
    sf_launch launch = {&program->plain.kernel,
                        {sf_divide_up(count, user_program_tile(program)), 1},
                        {program->group_size, 1},
                        .local_bytes = slots * program->op->element_bytes};
    launch.arguments[positions[ROLE_INPUT]] = SF_BUFFER_ARGUMENT(input);
    launch.arguments[positions[ROLE_OUTPUT]] = SF_BUFFER_ARGUMENT(output);
    if (positions[ROLE_LENGTH] != NO_PARAMETER)
        launch.arguments[positions[ROLE_LENGTH]] =
            parameter_for(program, ROLE_LENGTH)->bytes == sizeof count
                ? SF_VALUE_ARGUMENT(count)
                : SF_VALUE_ARGUMENT(narrow_count);
    if (positions[ROLE_SCRATCH] != NO_PARAMETER) {
        size_t slot_bytes = parameter_for(program, ROLE_SCRATCH)->bytes;
        launch.local_bytes = slot_bytes ? slots * slot_bytes : launch.local_bytes;
        launch.arguments[positions[ROLE_SCRATCH]] = SF_LOCAL_ARGUMENT;
    }
    return sf_add_pass(plan, &(sf_pass){.launch = launch});
}
