// What `auto` runs.
#include "pointer_jump/methods.h"

// Below this, the launches of any cleverer method cost more than Wyllie's extra jumps.
enum { FEW_NODES = 256 };

static sf_status choose(sf_engine *engine, const char *name, sf_jump_method *method, sf_job job) {
    engine->facts.method = name;
    return method(engine, job);
}

sf_status sf_jump_auto(sf_engine *engine, sf_job job) {
    if (!engine->info->is_cpu && sf_can_claim(engine->info, engine->type))
        return choose(engine, "claims", sf_claims, job);
    if (job.settings.count <= FEW_NODES)
        return choose(engine, "wyllie", sf_wyllie, job);
    // Sublists subtract, which floating-point weights do not survive, and a walk has no set length.
    bool may_walk = engine->type != SF_F64 && !engine->info->most_rounds;
    u32 tails = 0;
    job.settings.head = END;
    if (may_walk)
        SF_TRY(sf_survey(engine, &job, &tails));

    // Wyllie's rounds go by the depth, so it wins on bushy forests and on short lists.
    if (job.settings.head == END) {
        SF_TRY(sf_engine_run(engine, SF_STEP_sound_depth, &job));
        if (engine->moved[UNFINISHED] < SOUNDINGS / 4)
            return choose(engine, "wyllie", sf_wyllie, job);
    }
    if (may_walk) {
        engine->facts.method = "sublists";
        sf_status status = sf_walk_sublists(engine, job, tails);
        if (status != SF_UNSUPPORTED)
            return status;
    }
    return choose(engine, "random-mate", sf_random_mate, job);
}
