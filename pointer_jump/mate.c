// The methods in which coins choose nodes to drop out, which come back in reverse.
#include "pointer_jump/methods.h"

// What a byte of `removed_in` can count. The largest input needs about 80.
enum { MOST_ROUNDS = 255 };

static sf_status contract(sf_engine *engine, sf_job *job, sf_step choosing, sf_step jumping) {
    job->settings.round = 1;
    sf_pass extras = {.advances = &job->settings.round, .step = 1};
    SF_TRY(sf_engine_add(engine, choosing, job, &extras));
    extras.watches = &engine->counters;
    extras.watched_word = UNFINISHED;
    SF_TRY(sf_engine_add(engine, jumping, job, &extras));
    sf_repeat_passes(&engine->plan, 2, MOST_ROUNDS);
    SF_TRY(sf_count_faults(engine));
    return engine->plan.has_stopped ? SF_OK
                                    : sf_fail(SF_UNSUPPORTED, "this input defeats the coins of %s",
                                              engine->facts.method);
}

static sf_status add_rounds(sf_engine *engine, sf_job job, sf_step choosing, sf_step jumping,
                            sf_step returning) {
    uint64_t count = job.settings.count;
    SF_TRY(sf_engine_provide(engine, &job, SF_AT_order, count * sizeof(u32)));
    SF_TRY(sf_engine_provide(engine, &job, SF_AT_removed_in, count));
    SF_TRY(sf_engine_provide(engine, &job, SF_AT_cursors,
                             sf_engine_threads(engine, &job) * sizeof(u32)));
    SF_TRY(sf_engine_add(engine, SF_STEP_activate, &job, NULL));
    SF_TRY(contract(engine, &job, choosing, jumping));
    u32 rounds = job.settings.round = engine->plan.watched;
    engine->facts.rounds += 2 * rounds;
    SF_TRY(sf_engine_add(engine, returning, &job,
                         &(sf_pass){.advances = &job.settings.round, .step = -1}));
    sf_repeat_passes(&engine->plan, 1, rounds);
    return SF_OK;
}

sf_status sf_random_mate(sf_engine *engine, sf_job job) {
    SF_TRY(sf_load_nodes(engine, &job));
    SF_TRY(add_rounds(engine, job, SF_STEP_drop_out, SF_STEP_jump_past, SF_STEP_come_back));
    return sf_engine_run(engine, SF_STEP_store_results, &job);
}

sf_status sf_rake_and_compress(sf_engine *engine, sf_job job) {
    uint64_t count = job.settings.count;
    SF_TRY(sf_count_children(engine, &job));
    SF_TRY(sf_engine_provide(engine, &job, SF_AT_tags, count * sizeof(u32)));
    SF_TRY(sf_engine_provide(engine, &job, SF_AT_heads, count * sizeof(u32)));
    SF_TRY(
        sf_engine_provide(engine, &job, SF_AT_short_weights, count * sf_type_bytes(engine->type)));
    SF_TRY(sf_engine_add(engine, SF_STEP_copy_parents, &job, NULL));
    SF_TRY(
        add_rounds(engine, job, SF_STEP_choose_leavers, SF_STEP_rake_and_compress, SF_STEP_expand));
    return sf_engine_count(engine);
}
