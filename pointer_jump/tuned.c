// What `auto` runs for ranks and roots.
#include "pointer_jump/methods.h"

sf_status sf_add_overflow_check(sf_engine *engine, const sf_job *job) {
    return engine->type == SF_I64 ? sf_engine_add(engine, SF_STEP_find_overflow, job, NULL) : SF_OK;
}

sf_status sf_add_auto(sf_engine *engine, sf_job *job) {
    if (engine->info->most_rounds) { // a walk has no set length
        engine->facts.method = "wyllie";
        SF_TRY(engine->capacity ? sf_add_all_rounds(engine, job) : sf_wyllie(engine, *job));
        return sf_add_overflow_check(engine, job);
    }
    bool claims = !engine->info->is_cpu && sf_can_claim(engine->info, engine->type);
    engine->facts.method = claims ? "claims" : "splitters";
    return (claims ? sf_add_claims : sf_add_splitters)(engine, *job);
}

sf_status sf_jump_auto(sf_engine *engine, sf_job job) {
    SF_TRY(sf_add_auto(engine, &job));
    return sf_count_faults(engine);
}
