#include "pointer_jump/methods.h"

// So few sublists are each followed to the end.
enum { FEW_SUBLISTS = 256 };

// Among sublists, all of a GPU's time is latency, and so walks are shorter still.
enum { SUBLIST_BITS = 2 };

// The longest walk decides the time, so walks are short. But every node looks its sublist up, and
// those have to stay in a GPU's cache.
static u32 spacing_bits_for(uint64_t count) {
    enum { LEAST_BITS = 3, MOST_BITS = 6, MOST_SUBLISTS = 4 << 20 };
    u32 bits = LEAST_BITS;
    while (bits < MOST_BITS && count >> bits > MOST_SUBLISTS)
        bits++;
    return bits;
}

// A claim has 31 bits for a sublist and a place in it. Few walks reach eight times the spacing.
static void divide_nodes(const sf_engine *engine, sf_job *job) {
    settings_t *settings = &job->settings;
    settings->seed = engine->seed;
    settings->counts_jumps = !engine->is_in_a_hurry;
    uint64_t most_nodes = engine->capacity ? engine->capacity : settings->count;
    settings->spacing_bits = job->level ? SUBLIST_BITS : spacing_bits_for(most_nodes);
    bool is_last = job->level && settings->count <= FEW_SUBLISTS;
    settings->walks = is_last ? 0 : settings->count >> settings->spacing_bits;
    settings->offset_bits =
        (u32)sf_least(31 - sf_tree_depth(settings->walks), settings->spacing_bits + 3);
}

static sf_status add_level(sf_engine *engine, sf_job job) {
    divide_nodes(engine, &job);
    u32 sublists = job.settings.walks;
    if (sublists) {
        SF_TRY(sf_engine_provide(engine, &job, SF_AT_next_nodes, sublists * sizeof(u64)));
        SF_TRY(sf_engine_provide(engine, &job, SF_AT_short_results, sublists * sizeof(u32)));
        SF_TRY(sf_engine_add(engine, SF_STEP_claim_nodes, &job, NULL));
        engine->facts.rounds++;
        SF_TRY(add_level(engine, (sf_job){.at = {[SF_AT_nodes] = job.at[SF_AT_next_nodes],
                                                 [SF_AT_results] = job.at[SF_AT_short_results]},
                                          .settings = {.count = sublists, .mode = ADD_ALL_WEIGHTS},
                                          .level = job.level + 1}));
    }
    return sf_engine_add(engine, SF_STEP_follow_to_claims, &job, NULL);
}

bool sf_can_claim(const sf_device_info *device, sf_type type) {
    return type == SF_I32 && !device->most_rounds &&
           (!device->prelude || device->features & SF_FEATURE_ATOMIC_64);
}

sf_status sf_add_claims(sf_engine *engine, sf_job job) {
    SF_TRY(sf_engine_add(engine, SF_STEP_pack_links, &job, NULL));
    return add_level(engine, job);
}

sf_status sf_claims(sf_engine *engine, sf_job job) {
    SF_TRY(sf_add_claims(engine, job));
    return sf_count_faults(engine);
}
