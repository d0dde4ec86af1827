#include "harness/kernel/contract.h"

#include "harness/data/values.h"
#include "kernels/runtime/sim/sim.h"

#include <inttypes.h>
#include <string.h>

enum { ROWS = 3 };

const char *const role_names[] = {"",        "in",       "factor", "out",   "zeros",
                                  "scratch", "length",   "row",    "items", "group-size",
                                  "groups",  "identity", NULL};
const char *const group_rule_names[] = {"", "one", "many", NULL};
const char *const length_rule_names[] = {"", "any", "whole", "fixed", NULL};
const char *const result_rule_names[] = {"", "slots", "total", "atomic", "in-place", NULL};

bool names_a_scan(const char *op) {
    return g_strv_contains((const char *[]){"scan", INCLUSIVE_SCAN, EXCLUSIVE_SCAN, NULL}, op);
}

int contract_position(const kernel_contract *contract, parameter_role role) {
    for (int i = 0; i < SF_MAX_PLAIN_PARAMETERS; i++)
        if (contract->roles[i] == role)
            return i;
    return NO_PARAMETER;
}

const char *contract_parameter_name(const kernel_contract *contract, int position) {
    g_auto(GStrv) names = g_strsplit(contract->parameter_names, ";", 0);
    return position >= 0 && position < (int)g_strv_length(names) ? intern(names[position]) : "";
}

const char *contract_roles_text(const kernel_contract *contract) {
    const char *text = NULL;
    for (int i = 0; i < SF_MAX_PLAIN_PARAMETERS && contract->roles[i]; i++)
        text = intern_format("%s%s%s", or_empty(text), i ? "," : "",
                             contract->roles[i] >= ROLE_NUMBER
                                 ? intern_format("%" PRId64, contract->numbers[i])
                                 : role_names[contract->roles[i]]);
    return text;
}

unsigned contract_items(const kernel_contract *contract) {
    uint64_t one_each = (uint64_t)contract->group_size * contract->width;
    return one_each ? (unsigned)sf_divide_up(contract->tile, one_each) : contract->items;
}

static uint64_t round_up(uint64_t count, uint64_t step) { return sf_divide_up(count, step) * step; }

launch_shape contract_shape(const kernel_contract *contract, uint64_t length,
                            uint64_t most_groups) {
    uint64_t grain = MAX(contract->unit, contract->width);
    launch_shape shape = {length, round_up(length, grain), 1};
    if (contract_position(contract, ROLE_ROW) != NO_PARAMETER) {
        shape.groups = MIN(shape.held / grain, ROWS);
        shape.held = round_up(length, shape.groups * grain);
        return shape;
    }
    if (contract->lengths != LENGTHS_ANY)
        shape.held =
            contract->lengths == LENGTHS_FIXED ? contract->most : round_up(length, contract->tile);
    if (contract->groups == GROUPS_MANY)
        shape.groups = sf_divide_up(shape.held, contract->tile);
    if (contract->strides && most_groups)
        shape.groups = MIN(shape.groups, most_groups);
    if (contract->strides && contract->is_cooperative)
        shape.groups = MIN(shape.groups, SF_SIM_RESIDENT_BLOCKS);
    shape.groups = contract->grid ? contract->grid : shape.groups;
    return shape;
}

const char *contract_pack(const kernel_contract *contract) {
    g_autofree char *text = g_base64_encode((const guchar *)contract, sizeof *contract);
    return intern(text);
}

kernel_contract contract_unpack(const char *text) {
    kernel_contract contract = {0};
    size_t count;
    g_autofree guchar *bytes = g_base64_decode(text, &count);
    if (count == sizeof contract)
        memcpy(&contract, bytes, count);
    return contract;
}
