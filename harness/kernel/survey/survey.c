#include "harness/kernel/survey/survey.h"

#include "harness/kernel/survey/results.h"
#include "harness/kernel/survey/scans.h"
#include "kernels/runtime/sim/sim.h"

enum { LARGEST_GROUP = 1024 };

typedef struct {
    user_program *program;
    kernel_contract start; // the pins, and the roles of the numbers
    kernel_contract tiled; // at the usual size, with its output still open
    bool are_roles_pinned;
    bool is_size_open;
    bool is_size_stated; // by the launches, so that another can show a race but excuse no fault
    tiling found;
} survey;

static sf_status try_size(survey *job, unsigned group_size) {
    user_program *program = job->program;
    program->contract = job->start;
    program->contract.group_size = group_size;
    if (program->takes_group_size)
        SF_TRY(user_program_compile(program));
    return find_tiling(program, job->are_roles_pinned, &job->found);
}

static bool allows(const survey *job, unsigned group_size) {
    unsigned bound = job->program->most_threads;
    return job->is_size_open && group_size <= (bound ? bound : LARGEST_GROUP);
}

static bool fits_at(survey *job, unsigned group_size) {
    return allows(job, group_size) && try_size(job, group_size) == SF_OK &&
           tiling_fits(&job->found);
}

static void assign_numbers(survey *job, int length, parameter_role of_others) {
    const sf_plain_kernel *plain = &job->program->plain;
    for (int i = 0; i < (int)plain->parameter_count; i++) {
        const sf_parameter *own = &plain->parameters[i];
        if (own->kind == SF_PARAMETER_VALUE)
            job->start.roles[i] = i == length                      ? ROLE_LENGTH
                                  : own->number == SF_NUMBER_FLOAT ? ROLE_IDENTITY
                                                                   : of_others;
        job->start.is_guessed |= own->kind == SF_PARAMETER_VALUE && i != length;
    }
}

static bool is_count(const sf_parameter *own) {
    return own->kind == SF_PARAMETER_VALUE && own->number >= SF_NUMBER_SIGNED && own->bytes > 1;
}

// A number that moves no access is a value to start from; any other that suits as 0 is an offset.
static sf_status tell_identities(survey *job) {
    kernel_contract *contract = &job->program->contract;
    for (int i = 0; i < SF_MAX_PLAIN_PARAMETERS; i++) {
        if (contract->roles[i] != ROLE_NUMBER || !is_count(&job->program->plain.parameters[i]))
            continue;
        int input = contract_position(contract, ROLE_INPUT);
        footprint seen;
        contract->numbers[i] = 1;
        SF_TRY(probe(job->program, job->found.shape, true, &seen));
        contract->numbers[i] = 0;
        if (seen.buffers[input].first_run == job->found.seen.buffers[input].first_run &&
            seen.buffers[input].read_end == job->found.seen.buffers[input].read_end)
            job->start.roles[i] = contract->roles[i] = ROLE_IDENTITY;
    }
    return SF_OK;
}

static bool bears_out(const survey *job, parameter_role of_others) {
    const kernel_contract *contract = &job->program->contract;
    const footprint *seen = &job->found.seen;
    if (!tiling_is_dense(&job->found) || seen->is_stopped || seen->local.reads_unwritten ||
        seen->local.ignores_top || seen->local.ignores_given_top)
        return false;
    if (of_others == ROLE_ITEMS)
        return contract->tile ==
                   (uint64_t)contract->group_size * contract->width * contract->items &&
               contract_position(contract, ROLE_LENGTH) != NO_PARAMETER;
    // Where the length has no effect, another number may be the one that has.
    return contract->lengths == LENGTHS_ANY || of_others != ROLE_NUMBER;
}

// Each of several integers is tried as the length, until the reads cover an input.
static sf_status find_numbers(survey *job, unsigned group_size, const char **objection) {
    static const parameter_role roles[] = {ROLE_NUMBER, ROLE_ITEMS, ROLE_GROUPS, ROLE_GROUP_SIZE};
    const sf_plain_kernel *plain = &job->program->plain;
    int counts = 0, last = NO_PARAMETER;
    for (int i = 0; i < (int)plain->parameter_count; i++) {
        counts += is_count(&plain->parameters[i]);
        last = is_count(&plain->parameters[i]) ? i : last;
    }
    if (!job->are_roles_pinned)
        assign_numbers(job, last, ROLE_NUMBER);
    if (job->are_roles_pinned || counts < 2)
        return try_size(job, group_size);
    unsigned items = job->start.items;
    for (size_t turn = 0; turn < SF_COUNT(roles) * plain->parameter_count; turn++) {
        int length = (int)(turn % plain->parameter_count);
        parameter_role role = roles[turn / plain->parameter_count];
        if (!is_count(&plain->parameters[length]))
            continue;
        assign_numbers(job, length, role);
        job->start.items = role == ROLE_ITEMS && !items ? USUAL_ITEMS : items;
        if (try_size(job, group_size) == SF_OK && bears_out(job, role))
            return tell_identities(job);
    }
    *objection =
        "it takes several numbers, whose meanings do not show; name them with --parameters";
    return SF_OK;
}

// Another size is tried only on evidence that the file was written for it, and taken only if it
// fits.
static sf_status find_group_size(survey *job) {
    unsigned usual = job->program->contract.group_size, fallback = usual;
    tiling first = job->found;
    const sf_parameter *input = user_program_parameter(job->program, ROLE_INPUT);
    if (first.is_for_one && job->is_size_open)
        return try_size(job, 1);
    if (tiling_fits(&first) || !job->is_size_open || job->is_size_stated)
        return SF_OK;
    bool overruns = first.seen.local.overruns;
    if (first.is_idle || first.has_holes || first.seen.local.reads_unwritten)
        for (unsigned size = 2 * usual; size <= LARGEST_GROUP; size *= 2)
            if (fits_at(job, size))
                return SF_OK;
    bool is_too_large = first.is_idle || first.overlaps ||
                        (first.stops_short && !first.seen.local.is_used) ||
                        first.seen.local.ignores_given_top;
    for (unsigned size = usual / 2; size > 1 && (overruns || (is_too_large && size >= SF_SIM_WARP));
         size /= 2) {
        if (fits_at(job, size))
            return SF_OK;
        fallback =
            overruns && !job->found.seen.local.overruns && size >= SF_SIM_WARP ? size : fallback;
        overruns = job->found.seen.local.overruns;
    }
    unsigned slots =
        (unsigned)(first.seen.local.largest_array / MAX(input->bytes * input->width, 1));
    if (slots > 1 && slots & (slots - 1) && fits_at(job, slots))
        return SF_OK;
    return try_size(job, fallback);
}

// With shuffles alone, the warps of a group cannot join their results.
static bool is_for_one_warp(const survey *job) {
    const kernel_contract *contract = &job->program->contract;
    const footprint *seen = &job->found.seen;
    int output = contract_position(contract, ROLE_OUTPUT);
    if (!job->is_size_open || job->is_size_stated || contract->group_size <= SF_SIM_WARP ||
        !seen->shuffles || seen->local.is_used || output == NO_PARAMETER || contract->is_ours ||
        seen->buffers[contract_position(contract, ROLE_INPUT)].written)
        return false;
    return seen->buffers[output].writing_warps == 1 ||
           (contract->groups == GROUPS_ONE && contract->result == RESULT_TOTAL);
}

// Groups with tiles of their own but one slot between them are a fault, unless there is to be one.
static bool is_for_one_group(const survey *job) {
    const kernel_contract *contract = &job->program->contract;
    int output = contract_position(contract, ROLE_OUTPUT);
    const buffer_use *use =
        &job->found.seen
             .buffers[output == NO_PARAMETER ? contract_position(contract, ROLE_INPUT) : output];
    if (job->start.groups || contract->groups != GROUPS_MANY || contract->is_ours ||
        job->found.is_idle || use->has_atomics || contract->has_state)
        return false;
    bool is_single = use->written_end && use->written_end <= contract->slots;
    if (job->program->launched.groups == 1)
        return is_single || (use->handed_over && output == NO_PARAMETER);
    return is_single && contract->result == RESULT_SLOTS && !use->written_by[1] &&
           contract->lengths != LENGTHS_ANY;
}

static sf_status settle(survey *job, const char **objection) {
    user_program *program = job->program;
    kernel_contract *contract = &program->contract;
    if (!job->found.is_idle && !job->found.is_for_one)
        SF_TRY(find_output(program, &job->found, objection));
    if (*objection)
        return SF_OK;
    uint64_t bytes = MAX(user_program_parameter(program, ROLE_INPUT)->bytes, 1);
    contract->scratch = sf_divide_up(job->found.seen.local.given_bytes, bytes);
    if (contract->groups == GROUPS_ONE && contract->scratch >= job->found.shape.held)
        contract->scratch = MAX(contract->scratch, contract->most);
    contract->is_observed = !job->found.is_idle;
    return user_program_settle(program);
}

static sf_status find_contract(survey *job, const char **objection) {
    const kernel_contract *contract = &job->program->contract;
    SF_TRY(find_numbers(job, contract->group_size, objection));
    if (*objection)
        return SF_OK;
    SF_TRY(find_group_size(job));
    job->tiled = *contract;
    bool does_other_work = false;
    for (int i = 0; i < SF_MAX_PLAIN_PARAMETERS; i++)
        does_other_work |= job->found.seen.buffers[i].written > 1 && !contract->is_ours;
    sf_status status = settle(job, objection);
    if (job->found.is_idle &&
        (does_other_work || (status == SF_INVALID && !job->found.seen.is_stopped)))
        *objection = "it reads no input";
    else
        SF_TRY(status);
    if (!*objection && is_for_one_group(job)) {
        job->start.groups = GROUPS_ONE;
        SF_TRY(try_size(job, contract->group_size));
        job->tiled = *contract;
        SF_TRY(settle(job, objection));
    }
    if (*objection || !is_for_one_warp(job))
        return SF_OK;
    if (contract->groups == GROUPS_MANY)
        return sf_fail(
            SF_INVALID,
            "%s joins the lanes of a warp but not the warps of a group, and nothing in it "
            "fixes a group's size; give --group-size, which is 32 for one warp",
            contract->kernel);
    SF_TRY(try_size(job, SF_SIM_WARP));
    job->is_size_open = false;
    return settle(job, objection);
}

// The tile must grow with the group, and all else stay as it is.
static void find_other_size(survey *job, const kernel_contract *usual, unsigned size,
                            kernel_contract *other) {
    enum { LARGEST_TILE = 1 << 14 };
    user_program *program = job->program;
    kernel_contract *own = &program->contract;
    const char *objection = NULL;
    *own = job->tiled;
    memcpy(own->op, usual->op, sizeof own->op);
    own->group_size = size;
    own->tile = own->tile * size / usual->group_size;
    own->most = own->groups == GROUPS_ONE && !job->found.loops ? own->tile : own->most;
    if (other->tile || !allows(job, size) || own->lengths == LENGTHS_FIXED ||
        own->tile > LARGEST_TILE || own->tile < size ||
        (program->takes_group_size && user_program_compile(program) != SF_OK))
        return;
    if (confirm_tiling(program, &job->found) == SF_OK && tiling_fits(&job->found) &&
        !job->found.seen.is_stopped && settle(job, &objection) == SF_OK && !objection &&
        own->result == usual->result)
        *other = *own;
}

sf_status survey_kernel(user_program *program, bool seeks_other_sizes, bool is_size_pinned,
                        survey_result *result) {
    kernel_contract *contract = &program->contract;
    // A template can be compiled for other sizes, but a macro stands for the one size.
    bool is_told = program->takes_group_size && !program->is_template;
    survey job = {program, *contract, .are_roles_pinned = contract->roles[0],
                  .is_size_open =
                      !is_size_pinned && !is_told && !program->plain.required_group_size};
    unsigned stated = program->launched.group_size;
    job.is_size_stated = stated && allows(&job, stated);
    if (job.is_size_stated) {
        contract->group_size = stated;
        job.is_size_open = stated > SF_SIM_WARP; // one warp may do without barriers
    }
    const char *objection = NULL;
    if (names_a_scan(contract->op)) {
        SF_TRY(survey_scan(program, job.is_size_open && !job.is_size_stated, &objection));
        *result = (survey_result){.contract = *contract};
        g_strlcpy(result->objection, objection ? objection : "", sizeof result->objection);
        return SF_OK;
    }
    bool is_op_open = !*contract->op;
    SF_TRY(user_program_check_roles(program));
    SF_TRY(find_contract(&job, &objection));
    if (!objection && program->has_rows && !contract->is_ours && !job.found.is_idle &&
        !tiling_fits(&job.found))
        return sf_fail(SF_UNSUPPORTED,
                       "%s seems to need groups of two dimensions, and check launches those of one",
                       contract->kernel);
    if (!objection && is_op_open && !job.found.is_idle)
        SF_TRY(find_operator(program, &job.found, &objection));
    *result =
        (survey_result){*contract, .is_idle = job.found.is_idle && !job.found.seen.is_stopped};
    g_strlcpy(result->objection, objection ? objection : "", sizeof result->objection);
    if (objection || !seeks_other_sizes || !tiling_fits(&job.found) ||
        contract->group_size < SF_SIM_WARP)
        return SF_OK;
    for (unsigned size = LARGEST_GROUP; size > result->contract.group_size; size /= 2)
        find_other_size(&job, &result->contract, size, &result->others[0]);
    for (unsigned size = 2 * SF_SIM_WARP;
         size < result->contract.group_size && !program->takes_group_size; size *= 2)
        find_other_size(&job, &result->contract, size, &result->others[1]);
    return SF_OK;
}
