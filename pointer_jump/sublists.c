#include "pointer_jump/methods.h"

// A list this short goes to Wyllie's jumping.
enum { SHORT_LIST = 256 };

static sf_status fail_on_forest(void) {
    return sf_fail(SF_UNSUPPORTED, "sublists apply to lists only, and a node has two predecessors");
}

// A CPU wants long sublists, but enough of them to keep every thread's walks in flight to the end.
// A GPU wants one for each of its threads, and the longest decides its time.
static u32 spacing_bits_for(const sf_engine *engine, u32 count) {
    enum { LEAST_BITS = 4, GPU_BITS = 5, MOST_CPU_BITS = 9, CPU_SUBLISTS_PER_UNIT = 2048 };
    if (!engine->info->is_cpu)
        return GPU_BITS;
    u32 bits = sf_tree_depth(count / engine->info->compute_units / CPU_SUBLISTS_PER_UNIT);
    if (bits < LEAST_BITS)
        return LEAST_BITS;
    return bits < MOST_CPU_BITS ? bits : MOST_CPU_BITS;
}

static sf_status survey(sf_engine *engine, sf_job *job, u32 *tails) {
    settings_t *settings = &job->settings;
    settings->spacing_bits = spacing_bits_for(engine, settings->count);
    job->at[SF_AT_tags] = job->at[SF_AT_results];
    if (settings->mode >= ADD_WEIGHTS)
        SF_TRY(sf_engine_provide(engine, job, SF_AT_tags, settings->count * sizeof(u32)));
    SF_TRY(sf_engine_run(engine, SF_STEP_survey, job));
    *tails = engine->moved[TAILS];
    // In both sums, all cancels out but the head and the tail's END.
    u32 head = engine->moved[LINK_SUM] + END;
    bool is_one_list = *tails == 1 && head < settings->count &&
                       engine->moved[LINK_HASH] == node_hash(head) - node_hash(END);
    settings->head = is_one_list ? head : END;
    return *tails ? SF_OK : sf_fail_on_cycle();
}

static sf_status count_walks(sf_engine *engine, sf_job *job, u32 tails) {
    settings_t *settings = &job->settings;
    settings->walks = settings->count >> settings->spacing_bits;
    if (settings->head != END) {
        settings->walks += !is_splitter(settings->head, *settings);
        return SF_OK;
    }
    SF_TRY(sf_engine_provide(engine, job, SF_AT_marks,
                             sf_divide_up(settings->count, 32) * sizeof(u32)));
    SF_TRY(sf_engine_add(engine, SF_STEP_mark_targets, job,
                         &(sf_pass){.resets = &engine->scratch[job->level][SF_AT_marks]}));
    SF_TRY(sf_engine_count(engine));
    if (engine->moved[STUCK])
        return fail_on_forest();
    SF_TRY(sf_engine_provide(engine, job, SF_AT_heads, tails * sizeof(u32)));
    settings->appended = engine->seen[APPENDED];
    SF_TRY(sf_engine_run(engine, SF_STEP_collect_heads, job));
    settings->walks += engine->moved[APPENDED];
    return SF_OK;
}

// A tag has 31 bits for a sublist and a place in it. A walk that outgrows its places starts a new
// sublist, so there have to be numbers left for those.
static void divide_tag(settings_t *settings) {
    enum { MOST_OFFSET_BITS = 12 };
    for (settings->offset_bits = MOST_OFFSET_BITS;; settings->offset_bits--) {
        settings->capacity = settings->walks + (settings->count >> settings->offset_bits);
        if ((u64)settings->capacity << settings->offset_bits <= UINT64_C(1) << 31)
            return;
    }
}

static sf_status rank_short_list(sf_engine *engine, const sf_job *job, u32 sublists) {
    sf_job shorter = {.at = {[SF_AT_links] = job->at[SF_AT_short_links],
                             [SF_AT_weights] = job->at[SF_AT_short_weights],
                             [SF_AT_results] = job->at[SF_AT_short_results]},
                      .settings = {.count = sublists, .mode = ADD_ALL_WEIGHTS},
                      .level = job->level + 1};
    // Many short lists stay as many, however often they are cut.
    bool has_shrunk = sublists <= job->settings.count / 4;
    return sublists > SHORT_LIST && has_shrunk ? sf_sublists(engine, shorter)
                                               : sf_wyllie(engine, shorter);
}

static sf_status walk_sublists(sf_engine *engine, sf_job job, u32 tails) {
    settings_t *settings = &job.settings;
    SF_TRY(count_walks(engine, &job, tails));
    divide_tag(settings);
    uint64_t value_bytes = settings->capacity * sf_type_bytes(engine->type);
    SF_TRY(sf_engine_provide(engine, &job, SF_AT_short_links, settings->capacity * sizeof(u32)));
    SF_TRY(sf_engine_provide(engine, &job, SF_AT_short_weights, value_bytes));
    SF_TRY(sf_engine_provide(engine, &job, SF_AT_short_results, value_bytes));

    settings->appended = engine->seen[APPENDED];
    SF_TRY(sf_engine_run(engine, SF_STEP_walk_sublists, &job));
    engine->facts.rounds++;
    if (engine->moved[STUCK] || engine->moved[JUMPS] > settings->count)
        return fail_on_forest();
    // No walk reached the rest: a cycle, or a branch of a forest whose checksums are a list's.
    if (engine->moved[JUMPS] < settings->count)
        return settings->head == END ? sf_fail_on_cycle() : fail_on_forest();
    SF_TRY(rank_short_list(engine, &job, settings->walks + engine->moved[APPENDED]));
    return sf_engine_add(engine, SF_STEP_spread_ranks, &job, NULL);
}

sf_status sf_sublists(sf_engine *engine, sf_job job) {
    u32 tails;
    SF_TRY(survey(engine, &job, &tails));
    return walk_sublists(engine, job, tails);
}
