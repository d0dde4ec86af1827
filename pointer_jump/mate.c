#include "pointer_jump/methods.h"

// What a byte of `removed_in` can count. The largest input needs about 80.
enum { MOST_ROUNDS = 255 };

static sf_status contract(sf_engine *engine, sf_job *job) {
    do {
        if (job->settings.round++ == MOST_ROUNDS)
            return sf_fail(SF_UNSUPPORTED, "this input defeats the coins of random-mate");
        SF_TRY(sf_engine_start(engine, SF_STEP_drop_out, job));
        SF_TRY(sf_engine_run(engine, SF_STEP_jump_past, job));
        engine->facts.rounds++;
        if (engine->moved[STUCK])
            return sf_fail_on_cycle();
    } while (engine->moved[UNFINISHED]);
    return SF_OK;
}

sf_status sf_random_mate(sf_engine *engine, sf_job job) {
    uint64_t count = job.settings.count;
    SF_TRY(sf_load_nodes(engine, &job));
    SF_TRY(sf_engine_provide(engine, &job, SF_AT_order, count * sizeof(u32)));
    SF_TRY(sf_engine_provide(engine, &job, SF_AT_removed_in, count));
    SF_TRY(sf_engine_provide(engine, &job, SF_AT_cursors,
                             sf_engine_threads(engine, &job) * sizeof(u32)));
    SF_TRY(sf_engine_start(engine, SF_STEP_activate, &job));
    job.settings.round = 0;
    SF_TRY(contract(engine, &job));
    for (; job.settings.round > 0; job.settings.round--, engine->facts.rounds++)
        SF_TRY(sf_engine_start(engine, SF_STEP_come_back, &job));
    return sf_engine_run(engine, SF_STEP_store_results, &job);
}
