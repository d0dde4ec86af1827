// Subtree sums by an Euler tour, and by counters. Tree contraction is in mate.c.
#include "pointer_jump/methods.h"

// The tour is a job of its own, in i32 whatever the weights are.
static sf_status add_ranking(sf_engine *engine, sf_job *job) {
    sf_type type = engine->type;
    const char *method = engine->facts.method;
    sf_job tour = {
        .at = {[SF_AT_links] = job->at[SF_AT_order], [SF_AT_results] = job->at[SF_AT_tags]},
        .settings = {.count = 2 * job->settings.count, .mode = COUNT_STEPS},
        .level = job->level + 1};
    engine->type = SF_I32;
    sf_status status = sf_add_auto(engine, &tour);
    engine->type = type;
    engine->facts.method = method;
    job->settings.round = tour.settings.round;
    return status;
}

static sf_status add_block_sums(sf_engine *engine, sf_job *job) {
    enum { SUMS_PER_BLOCK = 3 };
    uint64_t blocks = 0;
    u32 levels = 0;
    for (u32 length = 2 * job->settings.count; levels == 0 || length > TOUR_BLOCK; levels++)
        blocks += length = blocks_in(length);
    SF_TRY(sf_engine_provide(engine, job, SF_AT_nodes,
                             blocks * SUMS_PER_BLOCK * sf_node_bytes(engine)));
    SF_TRY(sf_engine_add(engine, SF_STEP_lay_out_weights, job, NULL));
    sf_job own = *job;
    for (own.settings.round = 0; own.settings.round < levels; own.settings.round++)
        SF_TRY(sf_engine_add(engine, SF_STEP_add_blocks, &own, NULL));
    return SF_OK;
}

sf_status sf_add_euler_tour(sf_engine *engine, sf_job *job) {
    uint64_t stops = 2 * (uint64_t)job->settings.count;
    bool has_weights = engine->type != SF_I32;
    // The job may bring both. The results may lie in `order`, which the last step does not read.
    if (!job->at[SF_AT_order]) {
        SF_TRY(sf_engine_provide(engine, job, SF_AT_order, (stops + 1) * sizeof(u32)));
        SF_TRY(sf_engine_provide(engine, job, SF_AT_tags, stops * sizeof(u32)));
    }
    if (has_weights)
        SF_TRY(sf_engine_provide(engine, job, SF_AT_short_weights, stops * sizeof(u64)));
    SF_TRY(sf_engine_add(engine, SF_STEP_open_tour, job, &(sf_pass){.resets = &engine->counters}));
    SF_TRY(sf_engine_add(engine, SF_STEP_link_tour, job, NULL));
    SF_TRY(add_ranking(engine, job));
    if (has_weights)
        SF_TRY(add_block_sums(engine, job));
    return sf_engine_add(engine, SF_STEP_measure_subtrees, job, NULL);
}

sf_status sf_euler_tour(sf_engine *engine, sf_job job) {
    engine->facts.method = "euler";
    SF_TRY(sf_add_euler_tour(engine, &job));
    return sf_count_faults(engine);
}

sf_status sf_count_children(sf_engine *engine, sf_job *job) {
    SF_TRY(sf_engine_provide(engine, job, SF_AT_marks, job->settings.count * sizeof(u32)));
    SF_TRY(sf_engine_add(engine, SF_STEP_count_children, job,
                         &(sf_pass){.resets = &engine->scratch[job->level][SF_AT_marks]}));
    SF_TRY(sf_engine_count(engine));
    if (engine->moved[UNFIT])
        return sf_fail(SF_UNSUPPORTED,
                       "%s cannot take weights so large that their sum might overflow; euler can",
                       engine->facts.method);
    return SF_OK;
}

sf_status sf_atomic_counters(sf_engine *engine, sf_job job) {
    job.settings.counts_jumps = !engine->is_in_a_hurry;
    SF_TRY(sf_count_children(engine, &job));
    SF_TRY(sf_engine_add(engine, SF_STEP_climb, &job, NULL));
    engine->facts.rounds++;
    SF_TRY(sf_engine_add(engine, SF_STEP_find_waiting, &job, NULL));
    return sf_count_faults(engine);
}
