#include "harness/kernel/contract_text.h"

#include "harness/base/support.h"
#include "harness/data/values.h"
#include "harness/kernel/source/guesses.h"

#include <inttypes.h>

static const char *name_for(const kernel_contract *contract, parameter_role role) {
    int position = contract_position(contract, role);
    return position == NO_PARAMETER
               ? NULL
               : intern_format("`%s`", contract_parameter_name(contract, position));
}

static const char *input_of(const kernel_contract *contract) {
    const char *factor = name_for(contract, ROLE_FACTOR);
    unsigned width = MAX(contract->width, contract->unit);
    return intern_format("%s%s%s%s", name_for(contract, ROLE_INPUT), factor ? " times " : "",
                         or_empty(factor),
                         width > 1 ? intern_format(" in vectors of %u", width) : "");
}

static void say_what_it_takes(const kernel_contract *contract, GString *text) {
    const char *input = input_of(contract), *length = name_for(contract, ROLE_LENGTH);
    unsigned size = contract->group_size;
    if (name_for(contract, ROLE_ROW))
        g_string_printf(text, "Each group of %u takes a row of %s, of any length %s", size, input,
                        name_for(contract, ROLE_ROW));
    else if (contract->grid)
        g_string_printf(text, "Exactly %" PRIu64 " groups of %u stride over %s", contract->grid,
                        size, input);
    else if (contract->strides)
        g_string_printf(text, "Groups of %u stride over %s", size, input);
    else if (contract->groups == GROUPS_ONE)
        g_string_printf(text, "One group of %u takes all of %s", size, input);
    else
        g_string_printf(text, "Each group of %u takes %" PRIu64 " elements of %s", size,
                        contract->tile, input);
    if (contract->lengths == LENGTHS_ANY && length)
        g_string_append_printf(text, ", at any length %s", length);
    if (contract->lengths == LENGTHS_WHOLE && contract->groups == GROUPS_MANY)
        g_string_append(text, ", in whole tiles only");
    bool is_exact = contract->lengths == LENGTHS_FIXED ||
                    (contract->lengths == LENGTHS_WHOLE && contract->groups == GROUPS_ONE);
    if (contract->most)
        g_string_append_printf(
            text, is_exact ? ", which has exactly %" PRIu64 " elements" : ", up to %" PRIu64,
            contract->most);
}

static void say_what_it_leaves(const kernel_contract *contract, GString *text) {
    bool is_search = g_str_has_prefix(contract->op, "m");
    const char *result = is_search ? intern_format("%simum", contract->op) : "sum";
    const char *output = name_for(contract, ROLE_OUTPUT);
    output = output ? output : intern_format("%s, in place", name_for(contract, ROLE_INPUT));
    if (names_a_scan(contract->op)) {
        g_string_append_printf(
            text, "; the %s running sums of %s go into %s",
            g_str_equal(contract->op, EXCLUSIVE_SCAN) ? "exclusive" : "inclusive",
            contract->spans_groups ? "the whole input" : "each group's part", output);
        return;
    }
    const char *slots =
        contract->slots > 1 ? intern_format("%" PRIu64 " slots", contract->slots) : "slot";
    if (contract->result == RESULT_ATOMIC)
        g_string_append_printf(text, "; the %s goes atomically into one total in %s", result,
                               output);
    else if (contract->result == RESULT_TOTAL || contract->groups == GROUPS_ONE)
        g_string_append_printf(text, "; the %s ends up in the %s %s of %s", result,
                               contract->first ? "last" : "first", slots, output);
    else
        g_string_append_printf(text, "; each leaves its %s in its own %s of %s", result, slots,
                               output);
    if (contract->starts_at_identity)
        g_string_append(text,
                        is_search ? ", which starts at the identity" : ", which starts at zero");
}

static const char *value_of(const kernel_contract *contract, int position) {
    switch (contract->roles[position]) {
    case ROLE_ZEROS:
        return "starts as zeros and is not checked";
    case ROLE_ITEMS:
        return intern_format("is %u", contract_items(contract));
    case ROLE_GROUP_SIZE:
        return "is the group size";
    case ROLE_GROUPS:
        return "is the number of groups";
    case ROLE_IDENTITY:
        return "is the identity";
    case ROLE_NUMBER:
        return intern_format("is %" PRId64, contract->numbers[position]);
    default:
        return NULL;
    }
}

const char *contract_sentence(const kernel_contract *contract) {
    g_autoptr(GString) text = g_string_new("");
    say_what_it_takes(contract, text);
    say_what_it_leaves(contract, text);
    for (int i = 0; i < SF_MAX_PLAIN_PARAMETERS; i++)
        if (value_of(contract, i))
            g_string_append_printf(text, "; `%s` %s", contract_parameter_name(contract, i),
                                   value_of(contract, i));
    g_auto(GStrv) macros = g_strsplit(contract->macros, ";", 0);
    for (char **name = macros; *name && **name; name++)
        g_string_append_printf(text, "; `%s`, which the file does not define, is %s", *name,
                               guessed_value(*name, "the elements' type", contract->group_size));
    if (contract->has_old_calls)
        g_string_append(
            text,
            "; its shuffles or votes have no _sync, so it compiles only for a GPU before Volta");
    return printable_line(g_string_append_c(text, '.')->str);
}

json_t *contract_json(const kernel_contract *contract) {
    result_rule result = names_a_scan(contract->op) && contract->result != RESULT_IN_PLACE
                             ? (contract->spans_groups ? RESULT_TOTAL : RESULT_SLOTS)
                             : contract->result;
    return json_pack("{s:s, s:b, s:s, s:b, s:s, s:s, s:s?, s:I, s:o?}", "sentence",
                     contract_sentence(contract), "observed", contract->is_observed, "groups",
                     group_rule_names[contract->groups], "strides", contract->strides, "lengths",
                     length_rule_names[contract->lengths], "result", result_rule_names[result],
                     "parameters", contract_roles_text(contract), "tile",
                     (json_int_t)contract->tile, "most",
                     contract->most ? json_integer((json_int_t)contract->most) : NULL);
}
