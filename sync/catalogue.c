#include "sync/catalogue.h"

#include "sync/schedule.h"

#include <string.h>

static uint64_t serial_depth(uint64_t items, size_t element_bytes) {
    (void)element_bytes;
    return items;
}

uint64_t sf_chunk_depth(uint64_t items, size_t element_bytes) {
    uint64_t totals = SF_CHUNK_STREAMS * (SF_CHUNK_STEP_BYTES / element_bytes);
    // Along one total, across the totals, then the leftovers. Chunks round up to a step.
    return items / totals + 1 + 2 * totals;
}

static uint64_t wide_depth(uint64_t items, size_t element_bytes) {
    return items + 16 / element_bytes + 1; // whole packets, and one element outside them
}

static uint64_t shuffle_depth(uint64_t group_size, size_t warp_width) {
    return sf_tree_depth(group_size) + group_size / (warp_width * warp_width);
}

static const sf_stage stages[] = {
    {SF_LOAD, "one", "one element per thread", .least_items = 1, .most_items = 1,
     .depth = serial_depth},
    {SF_LOAD, "stride", "a grid stride, whose reads a GPU coalesces", .reorders = true,
     .least_items = 16, .most_items = 1 << 14, .depth = serial_depth},
    {SF_LOAD, "wide", "a grid stride of 16-byte loads, several in flight", .reorders = true,
     .least_items = 16, .most_items = 1 << 14, .depth = wide_depth},
    {SF_LOAD, "chunk", "a contiguous chunk in several streams, which a CPU prefetches",
     .least_items = 512, .most_items = 1 << 19, .depth = sf_chunk_depth},

    {SF_GROUP, "barrier", "a halving tree with a barrier after every step",
     .helpers = {"common/tree_slot.cl"}},
    {SF_GROUP, "simd", "a group of one warp needs no barrier",
     .helpers = {"common/tree_slot.cl", "common/warp_tree.cl"}, .warps = SF_ONE_WARP},
    {SF_GROUP, "hybrid", "barriers until one warp is left, then none",
     .helpers = {"common/tree_slot.cl", "common/warp_tree.cl"}, .warps = SF_WHOLE_WARPS},
    {SF_GROUP, "shuffle", "lanes read each other's registers; one barrier joins the warps",
     .helpers = {"common/words.cl"}, .needs = SF_FEATURE_SHUFFLE, .depth = shuffle_depth,
     .warps = SF_WHOLE_WARPS},
    {SF_GROUP, "jump", "pointer jumping, with a barrier between rounds",
     .helpers = {"common/group_jump.cl"}, .keeps_pointers = true},
    {SF_GROUP, "jump-simd", "pointer jumping in a group of one warp",
     .helpers = {"common/warp_jump.cl"}, .warps = SF_ONE_WARP, .keeps_pointers = true},
    {SF_GROUP, "jump-hybrid", "pointer jumping, with barriers until one warp's worth is left",
     .helpers = {"common/group_jump.cl", "common/warp_jump.cl"}, .warps = SF_WHOLE_WARPS,
     .keeps_pointers = true},

    {SF_GRID, "recursive", "launch again on the groups' results until one is left",
     .helpers = {"grid/host.cl"}, .schedule = &sf_schedule_recursive},
    {SF_GRID, "host", "one launch, and the host combines the groups' results",
     .schedule = &sf_schedule_host},
    {SF_GRID, "last", "one launch, and the last group to finish combines the groups' results",
     .helpers = {"common/words.cl"}, .needs = SF_FEATURE_DEVICE_FENCE,
     .schedule = &sf_schedule_last},
};

static const sf_short_name short_names[] = {
    {"barrier", "the classic tree: the largest group, and a barrier per step",
     "one+barrier+recursive", "one+barrier+recursive"},
    {"simd", "groups of one warp: no barrier, but more passes", "one+simd+recursive",
     "one+simd+recursive"},
    {"hybrid", "the largest group, with barriers only until one warp is left",
     "one+hybrid+recursive", "one+hybrid+recursive"},
    {"jump", "a sum by pointer jumping: the largest group, and a barrier per round",
     "one+jump+recursive", "one+jump+recursive"},
    {"jump-simd", "pointer jumping in groups of one warp", "one+jump-simd+recursive",
     "one+jump-simd+recursive"},
    {"jump-hybrid", "pointer jumping with barriers only until one warp is left",
     "one+jump-hybrid+recursive", "one+jump-hybrid+recursive"},
    {"multipass", "each thread folds many elements before the barrier tree",
     "stride+barrier+recursive", "chunk+barrier+recursive"},
    {"auto", "the fastest safe variant for this device and operator", NULL, NULL},
};

const sf_stage *sf_stage_at(size_t position) {
    return position < SF_COUNT(stages) ? &stages[position] : NULL;
}

const sf_short_name *sf_short_name_at(size_t position) {
    return position < SF_COUNT(short_names) ? &short_names[position] : NULL;
}

const sf_short_name *sf_short_name_find(const char *name) {
    const sf_short_name *known;
    for (size_t i = 0; (known = sf_short_name_at(i)); i++)
        if (strcmp(known->name, name) == 0)
            return known;
    return NULL;
}

const sf_stage *sf_stage_find(sf_stage_kind kind, const char *name, size_t length) {
    for (size_t i = 0; i < SF_COUNT(stages); i++)
        if (stages[i].kind == kind && strlen(stages[i].name) == length &&
            strncmp(stages[i].name, name, length) == 0)
            return &stages[i];
    return NULL;
}

const char *sf_stage_kind_name(sf_stage_kind kind) {
    static const char *const names[SF_STAGE_KINDS] = {"load", "group", "grid"};
    return names[kind];
}

bool sf_stages_pair(const sf_stage *const chosen[SF_STAGE_KINDS]) {
    // A warp per 32 elements would leave most of the work to whoever finishes alone.
    bool barely_shrinks =
        chosen[SF_LOAD]->most_items == 1 && chosen[SF_GROUP]->warps == SF_ONE_WARP;
    return !barely_shrinks || chosen[SF_GRID]->schedule->repeats_passes;
}

bool sf_next_pairing(size_t *cursor, const sf_stage *chosen[SF_STAGE_KINDS]) {
    size_t count = SF_COUNT(stages);
    while (*cursor < count * count * count) {
        chosen[SF_LOAD] = &stages[*cursor / count / count];
        chosen[SF_GROUP] = &stages[*cursor / count % count];
        chosen[SF_GRID] = &stages[*cursor % count];
        ++*cursor;
        if (chosen[SF_LOAD]->kind == SF_LOAD && chosen[SF_GROUP]->kind == SF_GROUP &&
            chosen[SF_GRID]->kind == SF_GRID && sf_stages_pair(chosen))
            return true;
    }
    return false;
}
