// Wyllie's jumping under each kind of synchronization. All stop as soon as every node is finished.
#include "pointer_jump/methods.h"

static uint64_t nodes_bytes(const sf_engine *engine, const sf_job *job) {
    return sf_node_bytes(engine) * job->settings.count;
}

sf_status sf_load_nodes(sf_engine *engine, sf_job *job) {
    SF_TRY(sf_engine_provide(engine, job, SF_AT_nodes, nodes_bytes(engine, job)));
    return sf_engine_add(engine, SF_STEP_load_nodes, job, NULL);
}

// After these a node has passed all n, so one that is still unfinished goes round a cycle.
static u32 most_rounds(const sf_job *job) { return sf_tree_depth(job->settings.count) + 1; }

static void swap_buffers(sf_job *job) {
    const sf_buffer *written = job->at[SF_AT_next_nodes];
    job->at[SF_AT_next_nodes] = job->at[SF_AT_nodes];
    job->at[SF_AT_nodes] = written;
}

// Two rounds make a stretch, so that the buffers can take turns.
static sf_status launch_each_round(sf_engine *engine, sf_job *job, sf_step step) {
    bool takes_turns = step == SF_STEP_jump_once;
    if (takes_turns)
        SF_TRY(sf_engine_provide(engine, job, SF_AT_next_nodes, nodes_bytes(engine, job)));
    job->settings.round = 0;
    for (int turn = 0; turn < 2; turn++) {
        SF_TRY(sf_engine_add(
            engine, step, job,
            &(sf_pass){.watches = &engine->counters, .watched_word = UNFINISHED_AFTER_ROUND}));
        if (takes_turns)
            swap_buffers(job);
    }
    sf_repeat_passes(&engine->plan, 2, (most_rounds(job) + 1) / 2);
    SF_TRY(sf_engine_count(engine));
    engine->facts.rounds += engine->plan.watched;
    if (takes_turns && engine->plan.watched % 2)
        swap_buffers(job);
    return engine->plan.has_stopped ? sf_engine_add(engine, SF_STEP_store_results, job, NULL)
                                    : sf_fail_on_cycle();
}

sf_status sf_wyllie(sf_engine *engine, sf_job job) {
    SF_TRY(sf_load_nodes(engine, &job));
    return launch_each_round(engine, &job, SF_STEP_jump_once);
}

sf_status sf_wyllie_in_place(sf_engine *engine, sf_job job) {
    SF_TRY(sf_load_nodes(engine, &job));
    return launch_each_round(engine, &job, SF_STEP_jump_in_place);
}

sf_status sf_wyllie_unpaired(sf_engine *engine, sf_job job) {
    SF_TRY(sf_load_nodes(engine, &job));
    return launch_each_round(engine, &job, SF_STEP_jump_unpaired);
}

sf_status sf_wyllie_tiles_first(sf_engine *engine, sf_job job) {
    SF_TRY(sf_load_nodes(engine, &job));
    SF_TRY(sf_engine_add(engine, SF_STEP_jump_in_tiles, &job, NULL));
    return launch_each_round(engine, &job, SF_STEP_jump_once);
}

sf_status sf_add_all_rounds(sf_engine *engine, sf_job *job) {
    SF_TRY(sf_load_nodes(engine, job));
    SF_TRY(sf_engine_provide(engine, job, SF_AT_next_nodes, nodes_bytes(engine, job)));
    for (u32 round = 0; round < most_rounds(job); round++) {
        job->settings.round = round;
        SF_TRY(sf_engine_add(engine, SF_STEP_jump_unless_done, job, NULL));
        swap_buffers(job);
    }
    return sf_engine_add(engine, SF_STEP_store_results, job, NULL);
}

sf_status sf_wyllie_in_one_launch(sf_engine *engine, sf_job job) {
    SF_TRY(sf_engine_provide(engine, &job, SF_AT_nodes, nodes_bytes(engine, &job)));
    SF_TRY(
        sf_engine_add(engine, SF_STEP_load_nodes, &job, &(sf_pass){.resets = &engine->counters}));
    SF_TRY(sf_engine_provide(engine, &job, SF_AT_next_nodes, nodes_bytes(engine, &job)));
    job.settings.round = most_rounds(&job);
    SF_TRY(sf_engine_run(engine, SF_STEP_jump_to_the_end, &job));
    if (engine->moved[STUCK])
        return sf_fail(SF_DEVICE_ERROR,
                       "a group gave up at the grid barrier: %s does not keep "
                       "running the groups that it has started",
                       engine->info->id);
    for (u32 round = 0; round < most_rounds(&job); round++) {
        engine->facts.rounds++;
        swap_buffers(&job);
        if (engine->moved[UNFINISHED_AFTER_ROUND + round] == 0)
            return sf_engine_add(engine, SF_STEP_store_results, &job, NULL);
    }
    return sf_fail_on_cycle();
}
