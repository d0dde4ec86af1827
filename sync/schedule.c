#include "sync/schedule.h"

// As many groups as have enough to do, up to a wave; more only to keep each thread under its limit,
// and then in whole waves.
static uint64_t groups_for(const sf_grid_rule *rule, uint64_t count) {
    const sf_variant *variant = rule->variant;
    uint64_t wave = variant->wave ? variant->wave : rule->resident_groups;
    uint64_t worthwhile = sf_divide_up(count, variant->group_size * variant->least_items);
    uint64_t needed = sf_divide_up(count, variant->group_size * variant->most_items);
    return count ? sf_least(worthwhile, sf_divide_up(needed, wave) * wave) : 1;
}

static uint64_t group_depth(const sf_variant *variant) {
    const sf_stage *group = variant->stages[SF_GROUP];
    return group->depth ? group->depth(variant->group_size, variant->warp_width)
                        : sf_tree_depth(variant->group_size);
}

static sf_scheduled_launch *add_pass(sf_scheduled_launch pass, sf_layout *layout) {
    pass.groups = pass.groups ? pass.groups : pass.shares;
    layout->launches[layout->launch_count] = pass;
    return &layout->launches[layout->launch_count++];
}

static void add_fold_depth(const sf_grid_rule *rule, const sf_scheduled_launch *pass,
                           sf_layout *layout) {
    const sf_variant *variant = rule->variant;
    uint64_t items = sf_divide_up(pass->count, pass->shares * variant->group_size);
    if (sf_load_is_fixed(variant->stages[SF_LOAD]))
        items = variant->least_items;
    layout->most_items = items > layout->most_items ? items : layout->most_items;
    layout->depth +=
        variant->stages[SF_LOAD]->depth(items, rule->element_bytes) + group_depth(variant);
}

// The pass that reads the elements, in the usual number of shares unless `pass` has another.
static sf_scheduled_launch *add_main_pass(const sf_grid_rule *rule, uint64_t count,
                                          sf_scheduled_launch pass, sf_layout *layout) {
    pass.kernel_name = rule->variant->stages[SF_GRID]->schedule->main_kernel;
    pass.count = count;
    pass.shares = pass.shares ? pass.shares : groups_for(rule, count);
    sf_scheduled_launch *added = add_pass(pass, layout);
    add_fold_depth(rule, added, layout);
    layout->groups = added->groups;
    layout->result_slots = 1;
    return added;
}

#define TAKING(...) ((sf_scheduled_launch){.arguments = {SF_PASS_INPUTS, __VA_ARGS__}})

static void finish_in_one_group(const sf_grid_rule *rule, uint64_t partials, sf_layout *layout) {
    layout->scratch_slots[0] = partials;
    layout->most_items += sf_divide_up(partials, rule->variant->group_size);
    layout->depth += sf_divide_up(partials, rule->variant->group_size) + group_depth(rule->variant);
}

static void finish_on_host(uint64_t results, sf_layout *layout) {
    layout->result_slots = results;
    layout->depth += sf_tree_depth(results);
}

static void lay_out_recursive(const sf_grid_rule *rule, uint64_t count, sf_layout *layout) {
    sf_scheduled_launch *pass = add_main_pass(rule, count, TAKING(SF_PASS_RESULTS), layout);
    sf_pass_argument *target = &pass->arguments[1];
    // The two scratch buffers take turns, and the first use of each is its largest.
    for (unsigned turn = 0; pass->groups > 1; turn = 1 - turn) {
        if (!layout->scratch_slots[turn])
            layout->scratch_slots[turn] = pass->groups;
        *target = turn ? SF_PASS_SCRATCH_1 : SF_PASS_SCRATCH_0;
        pass = add_pass(
            (sf_scheduled_launch){"reduce_partials", pass->groups, groups_for(rule, pass->groups),
                                  .arguments = {*target, SF_PASS_COUNT, SF_PASS_RESULTS}},
            layout);
        add_fold_depth(rule, pass, layout);
        target = &pass->arguments[2];
    }
}

static void lay_out_two_pass(const sf_grid_rule *rule, uint64_t count, sf_layout *layout) {
    add_main_pass(rule, count, TAKING(SF_PASS_SCRATCH_0), layout);
    add_pass(
        (sf_scheduled_launch){"reduce_all_partials", layout->groups, 1,
                              .arguments = {SF_PASS_SCRATCH_0, SF_PASS_COUNT, SF_PASS_RESULTS}},
        layout);
    finish_in_one_group(rule, layout->groups, layout);
}

static void lay_out_host(const sf_grid_rule *rule, uint64_t count, sf_layout *layout) {
    add_main_pass(rule, count, TAKING(SF_PASS_RESULTS), layout);
    finish_on_host(layout->groups, layout);
}

static void lay_out_single(const sf_grid_rule *rule, uint64_t count, sf_layout *layout) {
    sf_scheduled_launch pass = TAKING(SF_PASS_RESULTS);
    pass.shares = 1;
    add_main_pass(rule, count, pass, layout);
}

static void lay_out_atomic(const sf_grid_rule *rule, uint64_t count, sf_layout *layout) {
    // grid/atomic.cl has a second total, for tiny f32.
    uint64_t totals = rule->variant->stages[SF_GRID]->carries == SF_CARRIES_SCALARS ? 2 : 1;
    add_pass((sf_scheduled_launch){"clear_totals", totals, 1,
                                   .arguments = {SF_PASS_RESULTS, SF_PASS_COUNT}},
             layout);
    add_main_pass(rule, count, TAKING(SF_PASS_RESULTS), layout);
    layout->depth += layout->groups;
    finish_on_host(totals, layout);
}

static void lay_out_lock(const sf_grid_rule *rule, uint64_t count, sf_layout *layout) {
    add_main_pass(rule, count, TAKING(SF_PASS_RESULTS, SF_PASS_SCRATCH_0, SF_PASS_COUNTERS),
                  layout);
    layout->scratch_slots[0] = 1;
    layout->needs_counters = true;
    layout->depth += layout->groups;
}

static void lay_out_last(const sf_grid_rule *rule, uint64_t count, sf_layout *layout) {
    add_main_pass(rule, count, TAKING(SF_PASS_RESULTS, SF_PASS_SCRATCH_0, SF_PASS_COUNTERS),
                  layout);
    layout->needs_counters = true;
    finish_in_one_group(rule, layout->groups, layout);
}

static void lay_out_resident(const sf_grid_rule *rule, uint64_t count, sf_scheduled_launch pass,
                             sf_layout *layout) {
    pass.groups = sf_least(groups_for(rule, count), rule->resident_groups);
    finish_in_one_group(rule, add_main_pass(rule, count, pass, layout)->shares, layout);
}

static void lay_out_spin(const sf_grid_rule *rule, uint64_t count, sf_layout *layout) {
    lay_out_resident(rule, count,
                     TAKING(SF_PASS_RESULTS, SF_PASS_SCRATCH_0, SF_PASS_COUNTERS, SF_PASS_SHARES),
                     layout);
    layout->needs_counters = true;
}

static void lay_out_cooperative(const sf_grid_rule *rule, uint64_t count, sf_layout *layout) {
    sf_scheduled_launch pass = TAKING(SF_PASS_RESULTS, SF_PASS_SCRATCH_0, SF_PASS_SHARES);
    pass.cooperative = true;
    lay_out_resident(rule, count, pass, layout);
}

static void lay_out_cluster(const sf_grid_rule *rule, uint64_t count, sf_layout *layout) {
    uint64_t clusters = sf_divide_up(groups_for(rule, count), SF_CLUSTER_SIZE);
    sf_scheduled_launch pass = TAKING(SF_PASS_RESULTS);
    pass.shares = clusters * SF_CLUSTER_SIZE;
    pass.cluster_size = SF_CLUSTER_SIZE;
    add_main_pass(rule, count, pass, layout);
    layout->depth += SF_CLUSTER_SIZE;
    finish_on_host(clusters, layout);
}

const sf_schedule sf_schedule_recursive = {"reduce_elements", lay_out_recursive,
                                           .repeats_passes = true},
                  sf_schedule_graph = {"reduce_elements", lay_out_recursive, .repeats_passes = true,
                                       .replays = true},
                  sf_schedule_two_pass = {"reduce_elements", .lay_out = lay_out_two_pass},
                  sf_schedule_host = {"reduce_elements", lay_out_host, .ends_on_host = true},
                  sf_schedule_single = {"reduce_alone", lay_out_single, .has_one_group = true},
                  sf_schedule_atomic = {"reduce_atomically", .lay_out = lay_out_atomic},
                  sf_schedule_lock = {"reduce_in_turns", lay_out_lock, .waits = true},
                  sf_schedule_last = {"reduce_at_once", lay_out_last, .delivers = true},
                  sf_schedule_spin = {"reduce_in_phases", lay_out_spin, .waits = true},
                  sf_schedule_crowded = {"reduce_in_phases", lay_out_last, .waits = true},
                  sf_schedule_cooperative = {"reduce_in_phases", .lay_out = lay_out_cooperative},
                  sf_schedule_cluster = {"reduce_in_clusters", lay_out_cluster,
                                         .ends_on_host = true};
