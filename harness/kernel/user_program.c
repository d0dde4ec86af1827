#include "harness/kernel/user_program.h"

#include "harness/data/values.h"
#include "harness/kernel/control.h"
#include "harness/kernel/findings.h"
#include "harness/kernel/scalars.h"
#include "harness/kernel/user_text.h"
#include "reduce/operators.h"

#include <string.h>

static sf_status check_language(const kernel_file *file, const sf_device_info *device) {
    if (strcmp(sf_language_of(device->backend), kernel_file_backend(file)) != 0)
        return sf_fail(SF_UNSUPPORTED, "%s runs on %s devices, not on %s", file->label,
                       kernel_file_backend(file), device->id);
    return SF_OK;
}

sf_status user_program_check(const kernel_file *file, const sf_device_info *device,
                             const sf_operator *op) {
    SF_TRY(check_language(file, device));
    if (op->inputs != 1 || strncmp(op->name, "arg", 3) == 0)
        return sf_fail(SF_UNSUPPORTED, "a kernel file computes sum, min or max, not %s", op->name);
    return SF_OK;
}

static sf_status compile_once(user_program *program) {
    const sf_device_info *info = sf_device_describe(program->device);
    kernel_contract *contract = &program->contract;
    bool is_cuda = kernel_file_is_cuda(program->file);
    kernel_text made;
    sf_status status =
        user_text_make(program->file, contract, !is_cuda && info->is_simulated, &made);
    program->all_names = *made.all_names ? made.all_names : program->all_names;
    SF_TRY(status);
    contract->is_ours = made.takes_our_type;
    contract->has_old_calls = made.has_old_calls;
    program->takes_group_size = made.takes_group_size;
    program->is_template = made.has_guessed_arguments;
    program->launched = made.launched;
    program->has_rows = made.has_rows;
    program->most_threads = made.most_threads;
    if (is_cuda && !*contract->kernel)
        g_strlcpy(contract->kernel, made.name, sizeof contract->kernel);
    const char *source = intern_format("%u %s %s", info->is_simulated ? 0 : contract->group_size,
                                       or_empty(made.instance), made.text);
    if (program->source == source)
        return SF_OK;
    sf_plain_kernel_release(&program->plain);
    const char *name = is_cuda ? made.instance : *contract->kernel ? contract->kernel : NULL;
    status = sf_plain_kernel_build(program->device,
                                   &(sf_plain_source){made.text, name, contract->group_size,
                                                      made.parameter_names, made.includes},
                                   &program->plain);
    program->source = status == SF_OK ? source : NULL;
    if (*program->plain.all_names)
        program->all_names = intern(program->plain.all_names);
    return status;
}

// A compiler that names a line has read the kernel. One that does not may be unable to work at all.
static sf_status check_compiler(const user_program *program, const char *log) {
    if (findings_from_compiler(log).count)
        return SF_OK;
    kernel_file file = control_kernel_for(program->file);
    user_program control = {&file, program->device, .contract = {.group_size = USUAL_GROUP_SIZE}};
    sf_status status = compile_once(&control);
    user_program_release(&control);
    if (status == SF_OK)
        return SF_OK;
    g_autofree char *cause = g_strstrip(g_strdup(sf_last_error()));
    return sf_fail(SF_DEVICE_ERROR, "%s cannot compile any kernel (%s)",
                   sf_device_describe(program->device)->id, cause);
}

// Whether the first error is in our call of the kernel.
static bool is_in_entry(const char *log) {
    return g_regex_match_simple("\\A(?:(?!\\N*error:)\\N*\\n)*sim/entry[:(]\\N*error:", log,
                                G_REGEX_RAW, 0);
}

static bool blames_arguments(const user_program *program, const char *log) {
    const char *error = strstr(log, "error");
    return program->is_template && error &&
           (is_in_entry(log) || g_strstr_len(log, error - log, "In instantiation of"));
}

// It goes on for as long as it can supply a macro that the compiler misses.
static sf_status compile_with_guesses(user_program *program) {
    for (;;) {
        sf_status status = compile_once(program);
        if (status != SF_DEVICE_ERROR || program->plain.program)
            return status;
        const char *log = intern(sf_last_error());
        bool is_fault;
        SF_TRY(user_text_explain(program->file, log, &program->contract, &is_fault));
        if (!is_fault)
            continue;
        SF_TRY(check_compiler(program, log));
        const char *name = program->contract.kernel;
        if (blames_arguments(program, log))
            return sf_fail(SF_INVALID,
                           "the template %s does not compile as %s (%s); give its "
                           "arguments, as in --kernel '%s<int, GROUP_SIZE>'",
                           name, program->plain.name, findings_from_compiler(log).items[0].detail,
                           name);
        if (is_in_entry(log))
            return sf_fail(SF_UNSUPPORTED,
                           "check cannot call %s: it is named like a built-in function, or has "
                           "a parameter that is neither a number nor a pointer",
                           name);
        program->is_rejected = true;
        return sf_fail(SF_INVALID, "%s does not compile: %s", program->file->label, log);
    }
}

static sf_status compile_at_size(user_program *program) {
    const sf_device_info *info = sf_device_describe(program->device);
    kernel_contract *contract = &program->contract;
    if (contract->group_size > info->max_group_size)
        return sf_fail(SF_UNSUPPORTED, "a group of %u is above the limit of %s, %u",
                       contract->group_size, info->id, info->max_group_size);
    SF_TRY(compile_with_guesses(program));
    if (!*contract->kernel)
        g_strlcpy(contract->kernel, program->plain.name, sizeof contract->kernel);
    if (!*contract->parameter_names) // a driver may rename one that is named like a built-in
        memcpy(contract->parameter_names, program->plain.parameter_names,
               sizeof contract->parameter_names);
    return SF_OK;
}

sf_status user_program_compile(user_program *program) {
    const sf_plain_kernel *plain = &program->plain;
    kernel_contract *contract = &program->contract;
    SF_TRY(check_language(program->file, sf_device_describe(program->device)));
    bool is_open = !contract->group_size;
    contract->group_size = is_open ? USUAL_GROUP_SIZE : contract->group_size;
    SF_TRY(compile_at_size(program));
    unsigned bound = program->most_threads ? program->most_threads : UINT_MAX;
    unsigned declared =
        plain->required_group_size ? plain->required_group_size : MIN(bound, contract->group_size);
    if (declared != contract->group_size && !is_open)
        return sf_fail(SF_UNSUPPORTED, "%s requires groups of %s%u, not %u", plain->name,
                       plain->required_group_size ? "" : "at most ", declared,
                       contract->group_size);
    if (declared != contract->group_size) {
        contract->group_size = declared;
        SF_TRY(compile_at_size(program));
    }
    if (contract->group_size > plain->kernel.max_group_size)
        return sf_fail(SF_UNSUPPORTED, "a group of %u is above this device's limit for %s, %u",
                       contract->group_size, plain->name, plain->kernel.max_group_size);
    return SF_OK;
}

const sf_parameter *user_program_parameter(const user_program *program, parameter_role role) {
    int position = contract_position(&program->contract, role);
    if (position == NO_PARAMETER)
        position = contract_position(&program->contract, ROLE_INPUT);
    return &program->plain.parameters[MAX(position, 0)];
}

bool user_program_mixes_types(const user_program *program) {
    const sf_parameter *input = user_program_parameter(program, ROLE_INPUT);
    return scalar_is_narrow(input) ||
           scalar_type(user_program_parameter(program, ROLE_OUTPUT)) != scalar_type(input);
}

static int likely_pointer(const user_program *program, parameter_role role) {
    int found = contract_position(&program->contract, role);
    for (int i = 0; i < SF_MAX_PLAIN_PARAMETERS; i++) {
        const sf_parameter *own = &program->plain.parameters[i];
        if (own->kind != SF_PARAMETER_GLOBAL || program->contract.roles[i] != ROLE_OPEN ||
            (role == ROLE_OUTPUT && own->is_const))
            continue;
        if (found == NO_PARAMETER || (!program->contract.roles[found] && own->is_const &&
                                      !program->plain.parameters[found].is_const))
            found = i;
    }
    return found;
}

static sf_status check_role(const user_program *program, int position) {
    const sf_parameter *own = &program->plain.parameters[position];
    parameter_role role = program->contract.roles[position];
    sf_parameter_kind kind = role < ROLE_SCRATCH    ? SF_PARAMETER_GLOBAL
                             : role == ROLE_SCRATCH ? SF_PARAMETER_LOCAL
                                                    : SF_PARAMETER_VALUE;
    bool is_there = position < (int)program->plain.parameter_count;
    if (!role && is_there)
        return sf_fail(SF_INVALID,
                       "parameter %d of %s has no role; name them all with --parameters",
                       position + 1, program->plain.name);
    if (role && (!is_there || own->kind != kind || (kind == SF_PARAMETER_VALUE && !own->number)))
        return sf_fail(SF_INVALID, "%s has no parameter %d that could be %s", program->plain.name,
                       position + 1, role == ROLE_NUMBER ? "a number" : role_names[role]);
    bool has_result = role == ROLE_OUTPUT || program->contract.result == RESULT_IN_PLACE;
    if (role && role <= ROLE_OUTPUT && (!own->number || (has_result && scalar_is_narrow(own))))
        return sf_fail(SF_INVALID,
                       "the elements of `%s` in %s must be numbers%s, or vectors of them",
                       contract_parameter_name(&program->contract, position), program->plain.name,
                       has_result ? " of 32 or 64 bits" : "");
    return SF_OK;
}

sf_status user_program_check_roles(const user_program *program) {
    const sf_plain_kernel *plain = &program->plain;
    if (plain->parameter_count > SF_MAX_PLAIN_PARAMETERS)
        return sf_fail(SF_INVALID, "%s has %u parameters, and the limit is %d", plain->name,
                       plain->parameter_count, SF_MAX_PLAIN_PARAMETERS);
    for (int i = 0; i < SF_MAX_PLAIN_PARAMETERS && program->contract.roles[0]; i++)
        SF_TRY(check_role(program, i));
    return SF_OK;
}

static sf_status settle_roles(user_program *program) {
    const sf_plain_kernel *plain = &program->plain;
    kernel_contract *contract = &program->contract;
    for (parameter_role role = ROLE_INPUT; role <= ROLE_OUTPUT; role += ROLE_OUTPUT - ROLE_INPUT) {
        int position = likely_pointer(program, role);
        if (position != NO_PARAMETER)
            contract->roles[position] = role;
        else if (role == ROLE_INPUT || contract->result != RESULT_IN_PLACE)
            return sf_fail(SF_INVALID, "%s has no global pointer for its %s", plain->name,
                           role == ROLE_INPUT ? "input" : "output");
    }
    for (int i = 0; i < SF_MAX_PLAIN_PARAMETERS; i++) {
        const sf_parameter *own = &plain->parameters[i];
        if (!contract->roles[i] && own->kind == SF_PARAMETER_LOCAL)
            contract->roles[i] = ROLE_SCRATCH;
        if (!contract->roles[i] && own->kind == SF_PARAMETER_VALUE &&
            own->number >= SF_NUMBER_SIGNED &&
            contract_position(contract, ROLE_LENGTH) == NO_PARAMETER)
            contract->roles[i] = ROLE_LENGTH;
    }
    return contract->roles[0] ? user_program_check_roles(program) : check_role(program, 0);
}

// T follows the input's type, unless that was stated.
static sf_status settle_type(user_program *program) {
    kernel_contract *contract = &program->contract;
    sf_type type = scalar_type(user_program_parameter(program, ROLE_INPUT));
    if (type != contract->type && contract->has_type)
        return sf_fail(SF_UNSUPPORTED, "%s is written for %s, not for %s", program->plain.name,
                       sf_type_name(type), sf_type_name(contract->type));
    if (type != contract->type) {
        contract->type = type;
        SF_TRY(user_program_compile(program));
    }
    const sf_parameter *input = user_program_parameter(program, ROLE_INPUT),
                       *factor = user_program_parameter(program, ROLE_FACTOR);
    bool has_factor = contract_position(contract, ROLE_FACTOR) != NO_PARAMETER;
    if (!*contract->op)
        g_strlcpy(contract->op, has_factor ? "dot" : "sum", sizeof contract->op);
    if (has_factor != g_str_equal(contract->op, "dot") ||
        (has_factor && (scalar_type(factor) != type || factor->bytes != input->bytes)))
        return sf_fail(SF_UNSUPPORTED, "%s reads %s, which does not suit a %s", program->plain.name,
                       has_factor ? "two inputs" : "one input", contract->op);
    return sf_operator_find(has_factor || names_a_scan(contract->op) ? "sum" : contract->op, type,
                            &program->op);
}

sf_status user_program_settle(user_program *program) {
    kernel_contract *contract = &program->contract;
    SF_TRY(settle_roles(program));
    SF_TRY(settle_type(program));
    contract->width = user_program_parameter(program, ROLE_INPUT)->width;
    contract->unit = contract->unit ? contract->unit : contract->width;
    if (contract->items || !contract->tile)
        contract->tile = (uint64_t)contract->group_size * MAX(contract->items, 1) * contract->width;
    if (contract->tile < 2 && !contract->strides && contract->groups != GROUPS_ONE)
        return sf_fail(SF_INVALID, "a group that takes one element reduces nothing; raise "
                                   "--group-size or --items");
    if (!contract->lengths)
        contract->lengths =
            contract_position(contract, ROLE_LENGTH) == NO_PARAMETER ? LENGTHS_WHOLE : LENGTHS_ANY;
    contract->groups = contract->groups ? contract->groups : GROUPS_MANY;
    if (contract->lengths == LENGTHS_FIXED && !contract->most)
        return sf_fail(SF_INVALID, "%s has no fixed length", program->plain.name);
    if (!contract->slots) {
        contract->result = contract->result ? contract->result : RESULT_SLOTS;
        contract->slots = user_program_parameter(program, ROLE_OUTPUT)->width;
        contract->pitch = contract->result == RESULT_IN_PLACE ? contract->tile : contract->slots;
        contract->starts_at_identity = contract->result == RESULT_ATOMIC;
    }
    // Trees that start with two elements per work-item often keep both in local memory.
    uint64_t usual = (uint64_t)contract->group_size * contract->width;
    contract->scratch = MAX(contract->scratch, usual * (contract->tile > usual ? 2 : 1));
    return SF_OK;
}

sf_status user_program_build(const kernel_file *file, const kernel_contract *contract,
                             sf_device *device, user_program *program) {
    *program = (user_program){file, device, .contract = *contract};
    SF_TRY(user_program_compile(program));
    return user_program_settle(program);
}

void user_program_release(user_program *program) {
    sf_plain_kernel_release(&program->plain);
    program->source = NULL;
}

static long double value_for(const user_program *program, int position, launch_shape shape) {
    const kernel_contract *contract = &program->contract;
    uint64_t length = shape.held / MAX(contract->unit, 1), row = length / shape.groups;
    switch (contract->roles[position]) {
    case ROLE_LENGTH:
        return length;
    case ROLE_ROW:
        return row;
    case ROLE_ITEMS:
        return contract->items;
    case ROLE_GROUP_SIZE:
        return contract->group_size;
    case ROLE_GROUPS:
        return shape.groups;
    case ROLE_IDENTITY:
        return program->op ? scalar_identity(program->op, &program->plain.parameters[position]) : 0;
    default:
        return contract->numbers[position];
    }
}

sf_status user_program_add_pass(const user_program *program, sf_device_plan *plan,
                                launch_shape shape, const sf_buffer *const *buffers) {
    const kernel_contract *contract = &program->contract;
    bool takes_words = kernel_file_is_cuda(program->file);
    size_t scalar_bytes = program->op ? user_program_parameter(program, ROLE_INPUT)->bytes : 1;
    sf_launch launch = {&program->plain.kernel,
                        {shape.groups, 1},
                        {contract->group_size, 1},
                        .cooperative = contract->is_cooperative,
                        .local_bytes = contract->scratch * scalar_bytes};
    any_element values[SF_MAX_PLAIN_PARAMETERS] = {0};
    for (int i = 0; i < (int)program->plain.parameter_count; i++) {
        const sf_parameter *own = &program->plain.parameters[i];
        if (own->kind == SF_PARAMETER_VALUE) {
            scalar_store(scalar_type(own), value_for(program, i, shape), &values[i], 0);
            launch.arguments[i] =
                (sf_argument){.value = &values[i], takes_words ? sizeof *values : own->bytes};
        } else {
            launch.arguments[i] = own->kind == SF_PARAMETER_LOCAL ? SF_LOCAL_ARGUMENT
                                                                  : SF_BUFFER_ARGUMENT(buffers[i]);
        }
        if (own->kind == SF_PARAMETER_LOCAL && program->op)
            launch.local_bytes =
                MAX(launch.local_bytes, (size_t)contract->group_size * own->bytes * own->width);
    }
    return sf_add_pass(plan, &(sf_pass){.launch = launch});
}
