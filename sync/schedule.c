#include "sync/schedule.h"

// As many groups as have enough to do, up to what the device runs at once; more only to keep each
// thread under its limit, and then in whole waves.
static uint64_t groups_for(const sf_grid_rule *rule, uint64_t count) {
    const sf_variant *variant = rule->variant;
    uint64_t worthwhile = sf_divide_up(count, variant->group_size * variant->least_items);
    uint64_t needed =
        sf_divide_up(count, variant->group_size * variant->stages[SF_LOAD]->most_items);
    uint64_t waves = sf_divide_up(needed, rule->resident_groups) * rule->resident_groups;
    uint64_t groups = worthwhile < waves ? worthwhile : waves;
    return groups ? groups : 1;
}

static uint64_t group_depth(const sf_variant *variant) {
    const sf_stage *group = variant->stages[SF_GROUP];
    return group->depth ? group->depth(variant->group_size, variant->warp_width)
                        : sf_tree_depth(variant->group_size);
}

static sf_pass *add_pass(const sf_grid_rule *rule, const char *kernel_name, uint64_t count,
                         sf_layout *layout) {
    sf_pass *pass = &layout->passes[layout->pass_count++];
    *pass = (sf_pass){.kernel_name = kernel_name,
                      .count = count,
                      .groups = groups_for(rule, count),
                      .source = SF_INPUT,
                      .target = SF_RESULT};
    uint64_t items = sf_divide_up(count, pass->groups * rule->variant->group_size);
    layout->depth += rule->variant->stages[SF_LOAD]->depth(items, rule->element_bytes) +
                     group_depth(rule->variant);
    return pass;
}

static void lay_out_recursive(const sf_grid_rule *rule, uint64_t count, sf_layout *layout) {
    sf_pass *pass = add_pass(rule, "reduce_elements", count, layout);
    // The two scratch buffers take turns, and the first use of each is its largest.
    for (unsigned turn = 0; pass->groups > 1; turn = 1 - turn) {
        if (!layout->scratch_slots[turn])
            layout->scratch_slots[turn] = pass->groups;
        sf_place scratch = pass->target = turn ? SF_SCRATCH_1 : SF_SCRATCH_0;
        pass = add_pass(rule, "reduce_partials", pass->groups, layout);
        pass->source = scratch;
    }
    layout->result_slots = 1;
}

static void lay_out_host(const sf_grid_rule *rule, uint64_t count, sf_layout *layout) {
    layout->result_slots = add_pass(rule, "reduce_elements", count, layout)->groups;
    layout->depth += sf_tree_depth(layout->result_slots);
}

static void lay_out_last(const sf_grid_rule *rule, uint64_t count, sf_layout *layout) {
    sf_pass *pass = add_pass(rule, "reduce_at_once", count, layout);
    pass->extra[0] = SF_SCRATCH_0;
    pass->extra[1] = SF_COUNTER;
    layout->scratch_slots[0] = pass->groups;
    layout->result_slots = 1;
    layout->needs_counter = true;
    layout->depth +=
        sf_divide_up(pass->groups, rule->variant->group_size) + group_depth(rule->variant);
}

const sf_schedule sf_schedule_last = {"reduce_at_once", false, lay_out_last};
const sf_schedule sf_schedule_recursive = {"reduce_elements", true, lay_out_recursive};
const sf_schedule sf_schedule_host = {"reduce_elements", false, lay_out_host};
