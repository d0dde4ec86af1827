#include "pointer_jump/methods.h"

// What a byte of `removed_in` can count. The largest input needs about 80.
enum { MOST_ROUNDS = 255 };

static sf_status contract(sf_engine *engine, sf_job *job) {
    job->settings.round = 1;
    SF_TRY(sf_engine_add(engine, SF_STEP_drop_out, job,
                         &(sf_pass){.advances = &job->settings.round, .step = 1}));
    SF_TRY(sf_engine_add(engine, SF_STEP_jump_past, job,
                         &(sf_pass){.watches = &engine->counters, .watched_word = UNFINISHED}));
    sf_repeat_passes(&engine->plan, 2, MOST_ROUNDS);
    SF_TRY(sf_engine_count(engine));
    if (engine->moved[STUCK])
        return sf_fail_on_cycle();
    return engine->plan.has_stopped
               ? SF_OK
               : sf_fail(SF_UNSUPPORTED, "this input defeats the coins of random-mate");
}

sf_status sf_random_mate(sf_engine *engine, sf_job job) {
    uint64_t count = job.settings.count;
    SF_TRY(sf_load_nodes(engine, &job));
    SF_TRY(sf_engine_provide(engine, &job, SF_AT_order, count * sizeof(u32)));
    SF_TRY(sf_engine_provide(engine, &job, SF_AT_removed_in, count));
    SF_TRY(sf_engine_provide(engine, &job, SF_AT_cursors,
                             sf_engine_threads(engine, &job) * sizeof(u32)));
    SF_TRY(sf_engine_add(engine, SF_STEP_activate, &job, NULL));
    SF_TRY(contract(engine, &job));
    u32 rounds = job.settings.round = engine->plan.watched;
    engine->facts.rounds += 2 * rounds;
    SF_TRY(sf_engine_add(engine, SF_STEP_come_back, &job,
                         &(sf_pass){.advances = &job.settings.round, .step = -1}));
    sf_repeat_passes(&engine->plan, 1, rounds);
    return sf_engine_run(engine, SF_STEP_store_results, &job);
}
