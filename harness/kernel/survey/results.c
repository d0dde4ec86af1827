#include "harness/kernel/survey/results.h"

#include "harness/base/support.h"
#include "harness/data/values.h"
#include "harness/kernel/scalars.h"
#include "harness/kernel/trial_input.h"
#include "kernels/runtime/sim/sim.h"
#include "reduce/operators.h"
#include "reduce/reference.h"

#include <math.h>

static const char NO_FEWER[] = "it writes about as many elements as it reads";

// A counter ends the same on any input, and partial results are more than the final one.
static int choose_output(const user_program *program, const footprint *seen,
                         const footprint *on_zeros) {
    int best = contract_position(&program->contract, ROLE_OUTPUT);
    uint64_t best_rank = best == NO_PARAMETER ? UINT64_MAX : 0;
    uint32_t number = user_program_parameter(program, ROLE_INPUT)->number;
    for (int i = 0; i < SF_MAX_PLAIN_PARAMETERS; i++) {
        const buffer_use *use = &seen->buffers[i];
        bool is_constant = use->hash == on_zeros->buffers[i].hash;
        bool is_other = program->plain.parameters[i].number != number;
        uint64_t rank = ((uint64_t)is_constant << 48) + 2 * use->written + is_other;
        if (!program->contract.roles[i] && use->written && rank < best_rank) {
            best = i;
            best_rank = rank;
        }
    }
    return best;
}

// What the groups do in the buffers and variables other than the input and the output.
typedef struct {
    bool counts, hands_over;
    int untouched; // a pointer that could be written
    int compared;  // or one whose first element is only read, as a minimum that nothing has beaten
} dealings;

static dealings dealings_of(const user_program *program, const footprint *seen, int output) {
    dealings all = {seen->writes_variables, seen->writes_variables && seen->reads_variables,
                    NO_PARAMETER, NO_PARAMETER};
    for (int i = 0; i < SF_MAX_PLAIN_PARAMETERS; i++) {
        const sf_parameter *own = &program->plain.parameters[i];
        const buffer_use *use = &seen->buffers[i];
        if (i == output || own->kind != SF_PARAMETER_GLOBAL || program->contract.roles[i])
            continue;
        all.counts |= use->has_atomics;
        all.hands_over |= use->handed_over >= TOLD_APART - 1;
        if (!own->is_const && !use->written && !use->read)
            all.untouched = i;
        if (!own->is_const && !use->written && use->read_end == 1)
            all.compared = i;
    }
    return all;
}

static result_rule rule_for(const kernel_contract *contract, const buffer_use *use, dealings others,
                            uint64_t width) {
    bool is_single = (use->written || use->read) && use->written_end <= width;
    if (is_single && use->has_atomics)
        return RESULT_ATOMIC;
    if (is_single &&
        (contract->groups == GROUPS_ONE || use->read || others.hands_over || others.counts))
        return RESULT_TOTAL;
    // A kernel that counts its groups means the last of them to finish, even if none does.
    bool gathers = use->handed_over >= (TOLD_APART - 1) * width ||
                   (others.counts && !others.hands_over && !contract->is_ours);
    return gathers && contract->groups == GROUPS_MANY && !use->has_atomics ? RESULT_TOTAL
                                                                           : RESULT_SLOTS;
}

// The groups copy their tiles to the output, and each runs a tree there.
static bool is_workspace(const kernel_contract *contract, const buffer_use *use) {
    return use->rewritten > TOLD_APART && 4 * use->rewritten <= 3 * use->written &&
           !use->last_write[0] && use->written == use->written_end && !use->has_atomics &&
           !contract->is_ours;
}

static void lay_out(user_program *program, const tiling *found, const buffer_use *use,
                    dealings others) {
    kernel_contract *contract = &program->contract;
    uint64_t width = user_program_parameter(program, ROLE_OUTPUT)->width,
             groups = found->shape.groups;
    bool is_pinned = contract->result;
    contract->result = is_pinned ? contract->result : rule_for(contract, use, others, width);
    contract->slots = contract->pitch = width;
    if (contract->result != RESULT_SLOTS) {
        contract->pitch = use->written_end > width ? width : 0;
        contract->starts_at_identity =
            contract->result == RESULT_ATOMIC || (use->read && !contract->pitch);
        return;
    }
    uint64_t each = use->written_by[0],
             pitch = groups > 1 ? (use->written_end - each) / (groups - 1) : each;
    bool is_regular = each && use->written_end == each + (groups - 1) * pitch && pitch >= each &&
                      use->written == groups * each && (each == width || pitch == each);
    if (is_workspace(contract, use)) {
        contract->pitch = each;
    } else if (is_regular && !is_pinned && !contract->is_ours) {
        contract->slots = each;
        contract->pitch = pitch;
    }
    // A thread or a warp with no element may leave its slot alone.
    bool adds_to_slots =
        is_regular && use->read == use->written && !use->rewritten && !use->handed_over;
    contract->starts_at_identity = (use->has_atomics && !is_pinned) || contract->slots > width ||
                                   (adds_to_slots && !is_pinned && !contract->is_ours);
}

// A tree leaves its result where it writes last, at one end of the group's tile.
static const char *lay_out_in_place(user_program *program, const tiling *found,
                                    const buffer_use *use) {
    kernel_contract *contract = &program->contract;
    uint64_t width = contract->width, groups = found->shape.groups,
             share = found->shape.held / groups;
    bool is_tree = use->written > groups * width;
    if (4 * use->written > 3 * use->read && !contract->result)
        return NO_FEWER;
    if (is_tree && !use->rewritten && !contract->result)
        return "it makes one step of a tree in place, and leaves the others to more launches";
    contract->result = RESULT_IN_PLACE;
    contract->slots = width;
    contract->first = is_tree && use->last_write[0] == share - width ? share - width : 0;
    contract->pitch = use->written_end <= groups * width ? width : contract->tile;
    return NULL;
}

static const char *take_other_buffers(user_program *program, const tiling *found) {
    kernel_contract *contract = &program->contract;
    for (int i = 0; i < SF_MAX_PLAIN_PARAMETERS; i++) {
        const buffer_use *use = &found->seen.buffers[i];
        const sf_parameter *own = &program->plain.parameters[i];
        if (own->kind != SF_PARAMETER_GLOBAL ||
            (contract->roles[i] && contract->roles[i] != ROLE_ZEROS))
            continue;
        if (!contract->roles[i] && use->read && !use->written)
            return intern_format("it also reads `%s`, whose contents only its host code knows",
                                 contract_parameter_name(contract, i));
        contract->roles[i] = ROLE_ZEROS;
        uint64_t bytes = MAX(use->written_end, use->read_end) * MAX(own->bytes, sizeof(float));
        contract->spare_bytes =
            MAX(contract->spare_bytes, sf_divide_up(bytes, found->shape.groups));
    }
    return NULL;
}

static const char *object_to_output(const user_program *program, const tiling *found, int output,
                                    const footprint *on_zeros) {
    const kernel_contract *contract = &program->contract;
    const buffer_use *use = &found->seen.buffers[output];
    uint64_t read = found->seen.buffers[contract_position(contract, ROLE_INPUT)].read;
    if (4 * use->written > 3 * read && !contract->is_ours && !is_workspace(contract, use))
        return NO_FEWER;
    if (use->has_atomics &&
        use->written > MAX(on_zeros->buffers[output].written, found->shape.groups))
        return "the elements decide where it writes, as in a histogram";
    if (contract->slots > program->plain.parameters[output].width &&
        (use->rewritten || !tiling_is_dense(found) || found->overreaches))
        return "it leaves several results in each group, in a way that suits no reduction";
    return NULL;
}

static bool has_spread_atomics(const footprint *seen) {
    for (int i = 0; i < SF_MAX_PLAIN_PARAMETERS; i++)
        if (seen->buffers[i].has_atomics && seen->buffers[i].written > 1)
            return true;
    return false;
}

static unsigned count_written(const footprint *seen) {
    unsigned count = 0;
    for (int i = 0; i < SF_MAX_PLAIN_PARAMETERS; i++)
        count += seen->buffers[i].written > 0;
    return count;
}

sf_status find_output(user_program *program, const tiling *found, const char **objection) {
    kernel_contract *contract = &program->contract;
    const footprint *seen = &found->seen;
    const buffer_use *input = &seen->buffers[contract_position(contract, ROLE_INPUT)];
    footprint on_zeros = *seen;
    if (count_written(seen) > 1 + (input->written > 0) || has_spread_atomics(seen))
        SF_TRY(probe(program, found->shape, false, &on_zeros));
    contract->is_cooperative = seen->joins_grid;
    contract->has_state = seen->writes_variables;
    int output = contract->result == RESULT_IN_PLACE ? NO_PARAMETER
                                                     : choose_output(program, seen, &on_zeros);
    dealings others = dealings_of(program, seen, output);
    if (others.untouched != NO_PARAMETER && contract->result != RESULT_IN_PLACE &&
        (output == NO_PARAMETER || (others.counts && seen->buffers[output].written > 1)))
        output = others.untouched;
    if (output == NO_PARAMETER && !input->written && contract->result != RESULT_IN_PLACE)
        output = others.compared;
    const char *reason;
    if (output != NO_PARAMETER) {
        contract->roles[output] = ROLE_OUTPUT;
        lay_out(program, found, &seen->buffers[output], others);
        reason = object_to_output(program, found, output, &on_zeros);
    } else {
        reason = input->written ? lay_out_in_place(program, found, input)
                                : "it leaves no result in a buffer";
    }
    const char *other_reason = take_other_buffers(program, found);
    *objection = reason ? reason : other_reason;
    return SF_OK;
}

static long double number_of(sf_value value) {
    return sf_type_is_float(value.type) ? value.real : value.integer;
}

typedef struct {
    long double result; // NAN if the launch was stopped
    bool is_right, is_an_element;
} outcome;

// The winner lies well inside, and beats a stray zero: a kernel with that fault still shows its
// aim.
static outcome try_operator(user_program *program, const char *name, uint64_t length) {
    sf_operator_find(name, program->op->type, &program->op);
    g_autofree void *elements = trial_input_for(program, length, (uint32_t)(length / 12 * 4 + 2));
    sf_reference expected = sf_reference_of(program->op, elements, NULL, length);
    sf_value actual;
    if (!probe_result(program, elements, length, &actual))
        return (outcome){.result = NAN};
    outcome got = {number_of(actual), .is_right = sf_reference_judge(&expected, actual, 0).right};
    for (uint64_t i = 0; i < length; i++)
        got.is_an_element |= scalar_at(program->op->type, elements, i) == got.result;
    return got;
}

static long double result_of_equals(const user_program *program, int value, uint64_t length) {
    g_autofree void *elements = allocate(length, program->op->element_bytes);
    for (uint64_t i = 0; i < length; i++)
        scalar_store(program->op->type, value, elements, i);
    sf_value actual;
    return probe_result(program, elements, length, &actual) ? number_of(actual) : NAN;
}

// However many elements a sum loses or doubles, it grows evenly with them, by a whole number.
// A root or a logarithm fails on negative elements alone.
static bool is_other_function(const user_program *program, uint64_t length, outcome varied) {
    int least = user_program_parameter(program, ROLE_INPUT)->number == SF_NUMBER_UNSIGNED ? 1 : -1;
    long double first = result_of_equals(program, least, length);
    long double second = result_of_equals(program, least + 2, length);
    long double third = result_of_equals(program, least + 4, length), slope = (second - first) / 2;
    if (isnan(second) || isnan(third))
        return false;
    if (isnan(first) || third - second != 2 * slope || slope != floorl(slope))
        return true;
    if (contract_position(&program->contract, ROLE_FACTOR) != NO_PARAMETER &&
        first != least * slope)
        return true;
    return slope == 0 ? varied.result != first
                      : slope == 1 && first == least && !varied.is_an_element;
}

// The trial of a maximum has positive elements, on which that of their magnitudes is the same.
static bool drops_signs(const user_program *program, uint64_t length) {
    enum { SOME = 7 };
    return !program->contract.is_ours &&
           user_program_parameter(program, ROLE_INPUT)->number != SF_NUMBER_UNSIGNED &&
           result_of_equals(program, -SOME, length) == SOME;
}

sf_status find_operator(user_program *program, const tiling *found, const char **objection) {
    static const char *const names[] = {"sum", "max", "min"};
    kernel_contract *contract = &program->contract;
    static const char OTHER[] = "what it computes is no sum, dot product, minimum or maximum; if "
                                "it is meant to be one, say which with --op";
    bool is_dot = g_str_equal(contract->op, "dot");
    uint64_t length =
        contract->strides && contract->most ? contract->most : MAX(contract->tile, SF_SIM_WARP);
    length = contract->most ? MIN(length, contract->most) : length;
    outcome outcomes[SF_COUNT(names)];
    for (size_t i = 0; i < (is_dot ? 1 : SF_COUNT(names)); i++) {
        outcomes[i] = try_operator(program, names[i], length);
        if (outcomes[i].is_right) {
            g_strlcpy(contract->op, is_dot ? "dot" : names[i], sizeof contract->op);
            *objection = i > 0 && drops_signs(program, length) ? OTHER : NULL;
            return SF_OK;
        }
    }
    SF_TRY(sf_operator_find("sum", contract->type, &program->op));
    // A faulty kernel computes none of them, and then only its name tells which it is meant to.
    g_autofree char *name = g_ascii_strdown(contract->kernel, -1);
    for (size_t i = 1; !is_dot && i < SF_COUNT(names); i++)
        if (strstr(name, names[i]) && outcomes[i].is_an_element && !strstr(name, "abs")) {
            g_strlcpy(contract->op, names[i], sizeof contract->op);
            return SF_OK;
        }
    if (!contract->is_ours && tiling_fits(found) && is_other_function(program, length, outcomes[0]))
        *objection = OTHER;
    return SF_OK;
}
