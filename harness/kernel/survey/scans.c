#include "harness/kernel/survey/scans.h"

#include "harness/kernel/scan_trial.h"
#include "harness/kernel/survey/probe.h"
#include "harness/kernel/trial_input.h"

enum { USUAL_MOST_ITEMS = 2, MOST_ITEMS = 64 };

static sf_status look(const user_program *program, uint64_t length, uint64_t groups,
                      footprint *seen) {
    return probe(program, (launch_shape){length, length, groups}, false, seen);
}

static const buffer_use *use_of(const user_program *program, const footprint *seen,
                                parameter_role role) {
    int position = contract_position(&program->contract, role);
    return &seen->buffers[position != NO_PARAMETER
                              ? position
                              : contract_position(&program->contract, ROLE_INPUT)];
}

static const char *assign_by_kind(user_program *program) {
    static const parameter_role roles[] = {[SF_PARAMETER_VALUE] = ROLE_LENGTH,
                                           [SF_PARAMETER_GLOBAL] = ROLE_ZEROS,
                                           [SF_PARAMETER_LOCAL] = ROLE_SCRATCH};
    for (uint32_t i = 0; i < program->plain.parameter_count; i++) {
        const sf_parameter *own = &program->plain.parameters[i];
        if (own->kind == SF_PARAMETER_VALUE &&
            (own->number < SF_NUMBER_SIGNED ||
             contract_position(&program->contract, ROLE_LENGTH) != NO_PARAMETER))
            return "it takes numbers whose meanings do not show; name them with --parameters";
        program->contract.roles[i] = roles[own->kind];
    }
    return NULL;
}

static bool fits(const footprint *seen, const footprint *wider) {
    bool has_holes = false;
    for (int i = 0; i < SF_MAX_PLAIN_PARAMETERS; i++)
        has_holes |= wider->buffers[i].read != wider->buffers[i].read_end;
    return !has_holes && !seen->is_stopped && !seen->local.overruns && !seen->local.reads_unwritten;
}

// Another size is taken only where the accesses show that the usual one does not suit.
static sf_status find_group_size(user_program *program) {
    static const unsigned sizes[] = {USUAL_GROUP_SIZE, 512, 1024, 128, 64, 32};
    unsigned usual = program->contract.group_size;
    for (size_t i = 0; i < SF_COUNT(sizes) && usual == USUAL_GROUP_SIZE; i++) {
        if (program->most_threads && sizes[i] > program->most_threads)
            continue;
        footprint seen, wider;
        program->contract.group_size = sizes[i];
        SF_TRY(look(program, (uint64_t)USUAL_MOST_ITEMS * sizes[i], 1, &seen));
        SF_TRY(look(program, (uint64_t)MOST_ITEMS * sizes[i], 2, &wider));
        if (fits(&seen, &wider))
            return SF_OK;
    }
    program->contract.group_size = usual;
    return SF_OK;
}

// The input is what it reads most of. Beside the results, it may write its group's total.
static const char *assign_pointers(user_program *program, const footprint *seen) {
    kernel_contract *contract = &program->contract;
    int input = NO_PARAMETER, output = NO_PARAMETER;
    for (int i = 0; i < SF_MAX_PLAIN_PARAMETERS; i++)
        if (contract->roles[i] == ROLE_ZEROS &&
            (input == NO_PARAMETER || seen->buffers[i].read > seen->buffers[input].read))
            input = i;
    if (input == NO_PARAMETER || (!seen->buffers[input].read && !contract->is_ours))
        return "its first group reads no input";
    for (int i = 0; i < SF_MAX_PLAIN_PARAMETERS; i++)
        if (contract->roles[i] == ROLE_ZEROS && i != input &&
            (output == NO_PARAMETER || seen->buffers[i].written > seen->buffers[output].written))
            output = i;
    contract->roles[input] = ROLE_INPUT;
    if (output != NO_PARAMETER && seen->buffers[output].written >= seen->buffers[input].written)
        contract->roles[output] = ROLE_OUTPUT;
    else
        contract->result = RESULT_IN_PLACE;
    return use_of(program, seen, ROLE_OUTPUT)->written > 1 || contract->is_ours
               ? NULL
               : "it writes no result for each element";
}

// A longer input is tried only if it took all of the short one, as many kernels size their local
// memory by the length.
static sf_status find_tile(user_program *program, const footprint *first) {
    kernel_contract *contract = &program->contract;
    uint64_t row =
        (uint64_t)contract->group_size * user_program_parameter(program, ROLE_INPUT)->width;
    uint64_t items = sf_divide_up(use_of(program, first, ROLE_INPUT)->read_end, row);
    footprint seen = {.is_stopped = true};
    if (!contract->items && items * row >= (uint64_t)USUAL_MOST_ITEMS * contract->group_size)
        SF_TRY(look(program, MOST_ITEMS * row, 1, &seen));
    if (!seen.is_stopped)
        items = sf_divide_up(use_of(program, &seen, ROLE_INPUT)->read_end, row);
    contract->strides = items >= MOST_ITEMS;
    contract->tile = row * (contract->items     ? contract->items
                            : contract->strides ? 1
                                                : MAX(items, 1));
    return SF_OK;
}

static sf_status find_groups(user_program *program) {
    kernel_contract *contract = &program->contract;
    footprint seen;
    SF_TRY(look(program, 2 * contract->tile, 2, &seen));
    const buffer_use *input = use_of(program, &seen, ROLE_INPUT);
    bool is_for_one = contract->strides || program->launched.groups == 1 ||
                      (!contract->is_ours && input->read_end <= contract->tile);
    contract->groups = contract->groups ? contract->groups : is_for_one ? GROUPS_ONE : GROUPS_MANY;
    contract->most = contract->groups == GROUPS_ONE && !contract->strides ? contract->tile : 0;
    contract->strides = false;
    contract->has_state = seen.writes_variables;
    contract->is_cooperative = seen.joins_grid;
    bool looks_back = input->read_by[1] > input->read_by[0] + 1 || seen.reads_variables;
    for (int i = 0; i < SF_MAX_PLAIN_PARAMETERS; i++)
        looks_back |= seen.buffers[i].handed_over || seen.buffers[i].has_atomics;
    contract->spans_groups = contract->groups == GROUPS_ONE || contract->result == RESULT_TOTAL ||
                             (contract->result != RESULT_SLOTS && looks_back);
    return SF_OK;
}

// A kernel that keeps either its reads or its writes within a length is held to every length.
static sf_status find_lengths(user_program *program) {
    kernel_contract *contract = &program->contract;
    uint64_t width = user_program_parameter(program, ROLE_INPUT)->width;
    uint64_t length = contract->tile / width / 2 + 1;
    footprint seen;
    SF_TRY(look(program, length, 1, &seen));
    bool is_guarded = use_of(program, &seen, ROLE_INPUT)->read_end <= length * width ||
                      use_of(program, &seen, ROLE_OUTPUT)->written_end <= length * width;
    bool has_length = contract_position(contract, ROLE_LENGTH) != NO_PARAMETER;
    if (!contract->lengths)
        contract->lengths =
            has_length && (is_guarded || contract->is_ours) ? LENGTHS_ANY : LENGTHS_WHOLE;
    contract->unit = use_of(program, &seen, ROLE_INPUT)->read_end < length * width ? 1 : width;
    SF_TRY(look(program, contract->tile / contract->unit, 1, &seen));
    contract->scratch = sf_divide_up(seen.local.given_bytes,
                                     MAX(user_program_parameter(program, ROLE_INPUT)->bytes, 1));
    return SF_OK;
}

// Even a faulty scan mostly gets its first results right.
static void find_kind(user_program *program) {
    scan_trial inclusive = {0}, exclusive = {0};
    kernel_contract *contract = &program->contract;
    uint64_t length = sf_least(contract->tile, contract->group_size);
    g_autofree void *elements = trial_input_for(program, length, 1);
    pass_options options = {.guard = contract->tile};
    g_strlcpy(contract->op, EXCLUSIVE_SCAN, sizeof contract->op);
    try_user_scan(program, elements, length, options, &exclusive);
    g_strlcpy(contract->op, INCLUSIVE_SCAN, sizeof contract->op);
    try_user_scan(program, elements, length, options, &inclusive);
    if (exclusive.first_wrong > inclusive.first_wrong)
        g_strlcpy(contract->op, EXCLUSIVE_SCAN, sizeof contract->op);
}

sf_status survey_scan(user_program *program, bool is_size_open, const char **objection) {
    kernel_contract *contract = &program->contract;
    bool are_roles_open = !contract->roles[0];
    footprint seen;
    SF_TRY(user_program_check_roles(program));
    if (are_roles_open && (*objection = assign_by_kind(program)))
        return SF_OK;
    if (is_size_open && !program->takes_group_size)
        SF_TRY(find_group_size(program));
    SF_TRY(look(program, (uint64_t)USUAL_MOST_ITEMS * contract->group_size, 1, &seen));
    if (are_roles_open && (*objection = assign_pointers(program, &seen)))
        return SF_OK;
    SF_TRY(find_tile(program, &seen));
    SF_TRY(find_groups(program));
    SF_TRY(find_lengths(program));
    contract->is_observed = true;
    SF_TRY(user_program_settle(program));
    if (g_str_equal(contract->op, "scan"))
        find_kind(program);
    return SF_OK;
}
