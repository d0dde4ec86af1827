// The variants of pointer jumping, and where each of them runs.
#include "pointer_jump/plan.h"

#include "sync/hazards.h"

#include <string.h>

enum {
    UNWEIGHTED = 1 << SF_RANKS | 1 << SF_ROOTS,
    IN_INTEGERS = UNWEIGHTED | 1 << SF_I64_WEIGHTED_RANKS
};

static const sf_variant_row variants[] = {
    {{"wyllie", "every node jumps in every round; a launch per round, with two buffers", false},
     sf_wyllie,
     .steps = SF_WITH(jump_once)},
    {{"wyllie-async", "jumps in place on packed pairs, with no waiting inside a launch", false},
     sf_wyllie_in_place,
     SF_WITH(jump_in_place),
     UNWEIGHTED,
     "a link and a 64-bit weight do not fit into one word"},
    {{"wyllie-grid", "all rounds in one launch, with a barrier across the grid", false},
     sf_wyllie_in_one_launch,
     .steps = SF_WITH(jump_to_the_end)},
    {{"wyllie-local", "jumps inside a work-group first, and across groups after", false},
     sf_wyllie_tiles_first,
     .steps = SF_WITH(jump_in_tiles) | SF_WITH(jump_once)},
    {{"sublists", "walks between splitters, then ranks the list of those sublists; lists only",
      false},
     sf_sublists,
     SF_WITH(survey) | SF_WITH(walk_sublists) | SF_WITH(jump_once),
     IN_INTEGERS,
     "it subtracts partial sums, which loses floating-point digits"},
    {{"random-mate", "coins choose nodes to drop out, which come back in reverse", false},
     sf_random_mate,
     .steps = SF_WITH(drop_out)},
    {{"claims", "walks between splitters that may meet, so any forest; the host never waits",
      false},
     sf_claims,
     SF_WITH(claim_nodes),
     UNWEIGHTED,
     "a claim and a 64-bit weight do not fit into one word"},
    {{"splitters", "all walk to the nearest splitter, which a CPU does once per path; any weights",
      false},
     sf_splitters,
     .steps = SF_WITH(link_splitters)},
    {{"auto", "claims on a GPU, and splitters on a CPU or with weights", false},
     sf_jump_auto,
     .steps = SF_WITH(jump_once) | SF_WITH(claim_nodes) | SF_WITH(link_splitters)},
    {.about = {"serial", "follows each path once, on one core", true}},
    {{SF_UNSAFE "unpaired-jump", "jumps in place, with the link and the value in two words", false},
     sf_wyllie_unpaired,
     .steps = SF_WITH(jump_unpaired)},
};

static const sf_variant_row subtree_variants[] = {
    {{"euler", "ranks a tour round the forest, in which a subtree is a stretch", false},
     sf_euler_tour,
     .steps = SF_WITH(link_tour)},
    {{"rake-compress", "leaves drop out, and coins shorten the chains; two launches per round",
      false},
     sf_rake_and_compress,
     .steps = SF_WITH(rake_and_compress)},
    {{"counters", "children count their parent down, and the last one goes on; one launch", false},
     sf_atomic_counters,
     .steps = SF_WITH(climb)},
    {{"auto", "euler; but the host rakes on one core, unless the paths are long and scattered",
      false},
     sf_euler_tour,
     .steps = SF_WITH(link_tour)},
    {.about = {"serial", "adds each complete total to its parent's, on one core", true}},
};

static const sf_variant_row *row_at(sf_jump_task task, size_t position) {
    if (sf_jump_sums_subtrees(task))
        return position < SF_COUNT(subtree_variants) ? &subtree_variants[position] : NULL;
    return position < SF_COUNT(variants) ? &variants[position] : NULL;
}

const sf_variant_row *sf_find_row(sf_jump_task task, const char *name) {
    const sf_variant_row *row;
    for (size_t i = 0; (row = row_at(task, i)); i++)
        if (strcmp(row->about.name, name) == 0)
            return row;
    sf_set_error("unknown variant '%s'; `syncfold variants --op %s` lists them", name,
                 sf_jump_sums_subtrees(task) ? "subtree" : "rank");
    return NULL;
}

const sf_jump_lesson *sf_task_variant_at(sf_jump_task task, size_t position) {
    const sf_variant_row *row = row_at(task, position);
    return row ? &row->about : NULL;
}

const sf_jump_lesson *sf_task_variant_find(sf_jump_task task, const char *name) {
    const sf_variant_row *row = sf_find_row(task, name);
    return row ? &row->about : NULL;
}

const sf_jump_lesson *sf_jump_variant_at(size_t position) {
    return sf_task_variant_at(SF_RANKS, position);
}

const sf_jump_lesson *sf_jump_variant_find(const char *name) {
    return sf_task_variant_find(SF_RANKS, name);
}

sf_status sf_jump_check(const sf_device_info *device, sf_jump_task task, const char *variant) {
    const sf_variant_row *row = sf_find_row(task, variant);
    if (!row)
        return SF_INVALID;
    if (!row->method && device->prelude)
        return sf_fail(SF_UNSUPPORTED, "%s runs on the host, not on %s", variant, device->id);
    if (row->steps & (SF_WITH(jump_to_the_end) | SF_WITH(jump_in_tiles) | SF_WITH(jump_unpaired)) &&
        !device->prelude)
        return sf_fail(SF_UNSUPPORTED, "%s needs work-groups, which the host lacks", variant);
    if (row->steps & (SF_WITH(jump_to_the_end) | SF_WITH(climb)) && device->prelude &&
        !(device->features & SF_FEATURE_DEVICE_FENCE))
        return sf_fail(SF_UNSUPPORTED,
                       "%s needs a memory fence that reaches other groups, which %s lacks", variant,
                       device->id);
    if (device->most_rounds &&
        (row->method == sf_sublists || row->method == sf_claims || row->method == sf_splitters ||
         row->steps & (SF_WITH(jump_to_the_end) | SF_WITH(climb))))
        return sf_fail_on_rounds(device, variant);
    if (row->only_tasks && !(row->only_tasks & 1U << task))
        return sf_fail(SF_UNSUPPORTED, "%s cannot take these weights: %s", variant, row->why_only);
    bool swaps_totals =
        sf_jump_has_weights(task) && row->steps & (SF_WITH(climb) | SF_WITH(rake_and_compress));
    if ((row->method == sf_claims || swaps_totals) && device->prelude &&
        !(device->features & SF_FEATURE_ATOMIC_64))
        return sf_fail(SF_UNSUPPORTED, "%s needs 64-bit atomics, which %s lacks", variant,
                       device->id);
    if (sf_jump_result_type(task) == SF_F64 && !(device->features & SF_FEATURE_F64))
        return sf_fail(SF_UNSUPPORTED, "%s has no f64 arithmetic", device->id);
    return SF_OK;
}

sf_status sf_jump_source(const sf_device_info *device, sf_jump_task task, const char *variant,
                         char **source) {
    const sf_variant_row *row = sf_find_row(task, variant);
    if (!row)
        return SF_INVALID;
    if (row->about.on_host || !device->prelude)
        return sf_fail(SF_INVALID, "%s is host code here, so it has no kernel source", variant);
    SF_TRY(sf_jump_check(device, task, variant));
    sf_steps steps = row->steps;
    if (device->is_cpu && steps & SF_WITH(link_splitters))
        steps |= SF_WITH(walk_trunks) | SF_WITH(sweep_nodes);
    return sf_engine_source(device, sf_jump_result_type(task), steps, source);
}
