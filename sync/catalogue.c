// Finding and pairing stages, and the short names. The stages' rows are in stages.c.
#include "sync/catalogue.h"

#include "sync/hazards.h"
#include "sync/schedule.h"

#include <string.h>

enum { TEXTBOOK_GROUP = 128 };

static const sf_short_name short_names[] = {
    {"barrier", "the classic tree: the largest group, and a barrier per step",
     .on_gpu = "one+barrier+recursive"},
    {"simd", "groups of one warp: no barrier, but more passes", .on_gpu = "one+simd+recursive"},
    {"hybrid", "the largest group, with barriers only until one warp is left",
     .on_gpu = "one+hybrid+recursive"},
    {"jump", "a sum by pointer jumping: the largest group, and a barrier per round",
     .on_gpu = "one+jump+recursive"},
    {"jump-simd", "pointer jumping in groups of one warp", .on_gpu = "one+jump-simd+recursive"},
    {"jump-hybrid", "pointer jumping with barriers only until one warp is left",
     .on_gpu = "one+jump-hybrid+recursive"},
    {"multipass", "each thread folds many elements before the barrier tree",
     .on_gpu = "stride+barrier+recursive", "chunk+barrier+recursive"},
    {"auto", "the fastest safe variant for this device, operator and size", .on_gpu = NULL},
    {"step1", "the ladder: interleaved pairs, with divergent branches", "one+divergent+recursive",
     NULL, TEXTBOOK_GROUP},
    {"step2", "the ladder: interleaved pairs, with bank conflicts", "one+strided+recursive", NULL,
     TEXTBOOK_GROUP},
    {"step3", "the ladder: sequential addressing", "one+barrier+recursive", NULL, TEXTBOOK_GROUP},
    {"step4", "the ladder: the first addition during the load", "two+barrier+recursive", NULL,
     TEXTBOOK_GROUP},
    {"step5", "the ladder: the last warp without barriers", "two+hybrid+recursive", NULL,
     TEXTBOOK_GROUP},
    {"step6", "the ladder: fully unrolled", "two+unrolled+recursive", NULL, TEXTBOOK_GROUP},
    {"step7", "the ladder: many elements per thread", "stride+unrolled+recursive",
     "chunk+unrolled+recursive", TEXTBOOK_GROUP},
};

const sf_short_name *sf_short_name_at(size_t position) {
    if (position < SF_COUNT(short_names))
        return &short_names[position];
    const sf_hazard *hazard = sf_hazard_at(position - SF_COUNT(short_names));
    return hazard && hazard->stage.name ? &hazard->variant : NULL;
}

const sf_short_name *sf_short_name_find(const char *name) {
    const sf_short_name *known;
    for (size_t i = 0; (known = sf_short_name_at(i)); i++)
        if (strcmp(known->name, name) == 0)
            return known;
    return NULL;
}

const sf_stage *sf_stage_find(sf_stage_kind kind, const char *name, size_t length) {
    const sf_stage *stage;
    for (size_t i = 0; (stage = sf_stage_at(i)); i++)
        if (stage->kind == kind && strlen(stage->name) == length &&
            strncmp(stage->name, name, length) == 0)
            return stage;
    return NULL;
}

const char *sf_stage_kind_name(sf_stage_kind kind) {
    static const char *const names[SF_STAGE_KINDS] = {"load", "group", "grid"};
    return names[kind];
}

// Counts the back ends whose devices can have these features, and names the last.
static size_t backends_with(unsigned needs, const char **name) {
    size_t count = 0;
    for (size_t i = 0; sf_backend_name(i); i++) {
        unsigned possible = sf_backend_possible_features(i);
        if (possible && !(needs & ~possible)) {
            *name = sf_backend_name(i);
            count++;
        }
    }
    return count;
}

const char *sf_only_backend(unsigned needs) {
    const char *name = NULL;
    return backends_with(needs, &name) == 1 ? name : NULL;
}

bool sf_stages_pair(const sf_stage *const chosen[SF_STAGE_KINDS]) {
    const sf_schedule *schedule = chosen[SF_GRID]->schedule;
    if (!backends_with(chosen[SF_GROUP]->needs | chosen[SF_GRID]->needs, &(const char *){NULL}))
        return false;
    if (!sf_load_is_fixed(chosen[SF_LOAD]))
        return true;
    // A warp per 32 elements would leave most of the work to whoever finishes alone.
    if (chosen[SF_GROUP]->warps == SF_ONE_WARP)
        return schedule->repeats_passes;
    return !schedule->has_one_group;
}

bool sf_next_pairing(size_t *cursor, const sf_stage *chosen[SF_STAGE_KINDS]) {
    size_t count = 1;
    while (sf_stage_at(count))
        count++;
    while (*cursor < count * count * count) {
        chosen[SF_LOAD] = sf_stage_at(*cursor / count / count);
        chosen[SF_GROUP] = sf_stage_at(*cursor / count % count);
        chosen[SF_GRID] = sf_stage_at(*cursor % count);
        ++*cursor;
        if (chosen[SF_LOAD]->kind == SF_LOAD && chosen[SF_GROUP]->kind == SF_GROUP &&
            chosen[SF_GRID]->kind == SF_GRID && sf_stages_pair(chosen))
            return true;
    }
    return false;
}
