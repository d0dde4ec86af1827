#include "pointer_jump/methods.h"

// Every node of jump/splitters.cl walks to a splitter, so those lie close together.
enum { CLOSE_BITS = 2, NO_SPLITTER_BITS = 31, FEW_NODES = 32 };

static sf_status provide_walks(sf_engine *engine, sf_job *job) {
    job->settings.walks = job->settings.count >> job->settings.spacing_bits;
    return sf_engine_provide(engine, job, SF_AT_next_nodes,
                             2 * sf_node_bytes(engine) * job->settings.walks);
}

static sf_job forest_of_walks(const sf_job *job) {
    sf_job walks = {{[SF_AT_nodes] = job->at[SF_AT_next_nodes]}, job->settings, job->level + 1};
    walks.settings.count = job->settings.walks;
    walks.settings.mode = ADD_ALL_WEIGHTS;
    return walks;
}

static sf_status add_level(sf_engine *engine, sf_job job) {
    job.settings.spacing_bits = job.settings.count > FEW_NODES ? CLOSE_BITS : NO_SPLITTER_BITS;
    if (job.settings.count > FEW_NODES) {
        SF_TRY(provide_walks(engine, &job));
        SF_TRY(sf_engine_add(engine, SF_STEP_link_splitters, &job, NULL));
        engine->facts.rounds++;
        SF_TRY(add_level(engine, forest_of_walks(&job)));
    }
    return sf_engine_add(engine, SF_STEP_follow_to_splitters, &job, NULL);
}

// Long walks are cheap, as long as there are enough to keep the cores busy to the end. With weights
// they are gone through again on the way back, and should still be in the cache. The cores have no
// say, so that they do not change the bits of a result.
static u32 spacing_bits_for(const sf_engine *engine, uint64_t count) {
    enum { LEAST_BITS = 6, MOST_BITS = 9, MOST_WEIGHTED_BITS = 6, FEWEST_WALKS = 4096 };
    u32 bits = sf_tree_depth(count / FEWEST_WALKS);
    return (u32)sf_least(bits < LEAST_BITS ? LEAST_BITS : bits,
                         engine->type == SF_I32 ? MOST_BITS : MOST_WEIGHTED_BITS);
}

static sf_status add_sweep(sf_engine *engine, sf_job job) {
    enum { UNLIKELY_SPACINGS = 32, MOST_PLACES = 1 << 16, NODES_PER_PLACE = 4 };
    enum { MOST_UNPAIRED = 1 << 20 }; // whose words and weights stay in a cache
    settings_t *settings = &job.settings;
    uint64_t most_nodes = engine->capacity ? engine->capacity : settings->count;
    settings->spacing_bits = spacing_bits_for(engine, most_nodes);
    SF_TRY(provide_walks(engine, &job));
    settings->offset_bits = 31 - sf_tree_depth(settings->walks + 2);
    settings->most_steps = (u32)sf_least(settings->count, UNLIKELY_SPACINGS << NEAR_SPACING_BITS);
    uint64_t threads = sf_engine_cores(engine, &job);
    uint64_t places =
        sf_least(threads * MOST_PLACES, settings->count / NODES_PER_PLACE + 2 * threads);
    settings->capacity = (u32)(places / threads);
    SF_TRY(sf_engine_provide(engine, &job, SF_AT_order, places * WORDS_PER_PLACE * sizeof(u32)));
    settings->is_paired = engine->type != SF_I32 && settings->count > MOST_UNPAIRED;
    if (settings->is_paired)
        SF_TRY(
            sf_engine_provide(engine, &job, SF_AT_nodes, sf_node_bytes(engine) * settings->count));
    SF_TRY(
        sf_engine_add(engine, SF_STEP_pack_nodes, &job, &(sf_pass){.resets = &engine->counters}));
    SF_TRY(sf_engine_add(engine, SF_STEP_plant_splitters, &job, NULL));
    SF_TRY(sf_engine_add(engine, SF_STEP_walk_trunks, &job, NULL));
    engine->facts.rounds++;
    if (settings->walks) {
        SF_TRY(add_level(engine, forest_of_walks(&job)));
        SF_TRY(sf_engine_add(engine, SF_STEP_settle_claims, &job, NULL));
    }
    SF_TRY(sf_engine_add(engine, SF_STEP_sweep_nodes, &job, NULL));
    return settings->is_paired ? sf_engine_add(engine, SF_STEP_unpair_nodes, &job, NULL) : SF_OK;
}

sf_status sf_add_splitters(sf_engine *engine, sf_job job) {
    job.settings.seed = engine->type == SF_F64 ? 0 : engine->seed;
    job.settings.counts_jumps = !engine->is_in_a_hurry;
    if (engine->info->is_cpu) {
        SF_TRY(add_sweep(engine, job));
        job.settings.is_fallback = true;
        if (!engine->capacity) { // so the host may wait, and spare the fallback's memory
            SF_TRY(sf_count_faults(engine));
            if (!engine->moved[UNFIT])
                return SF_OK;
        }
    } else if (engine->type == SF_F64) {
        SF_TRY(sf_engine_add(engine, SF_STEP_hash_links, &job,
                             &(sf_pass){.resets = &engine->counters}));
    }
    SF_TRY(add_level(engine, job));
    return sf_add_overflow_check(engine, &job);
}

sf_status sf_splitters(sf_engine *engine, sf_job job) {
    SF_TRY(sf_add_splitters(engine, job));
    return sf_count_faults(engine);
}
