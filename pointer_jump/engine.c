#include "pointer_jump/engine.h"

#include "sync/compose.h"

#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

enum { GPU_GROUP = 256, CPU_NODES_PER_THREAD = 8192, CPU_THREADS_PER_UNIT = 8 };

sf_status sf_engine_open(sf_engine *engine, sf_device *device, sf_type type) {
    *engine = (sf_engine){{.device = device}, sf_device_describe(device), .type = type};
    // A simulator's runs repeat.
    if (!engine->info->is_simulated && getrandom(&engine->seed, sizeof engine->seed, 0) < 0)
        return sf_fail(SF_DEVICE_ERROR, "the system gave no random seed");
    sf_need_buffer(&engine->plan, &engine->counters, sizeof engine->seen, SF_MEMORY_DEVICE,
                   SF_COUNTERS);
    return sf_allocate_plan(&engine->plan);
}

void sf_engine_close(sf_engine *engine) {
    sf_release_plan(&engine->plan);
    for (int level = 0; level < SF_MAX_LEVELS; level++)
        free(engine->scratch[level]);
}

sf_status sf_engine_provide(sf_engine *engine, sf_job *job, sf_jump_place place, uint64_t bytes) {
    sf_plan_buffer **of_level = &engine->scratch[job->level];
    if (!*of_level && !(*of_level = calloc(SF_PLACES, sizeof **of_level)))
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    engine->facts.scratch_bytes += bytes;
    job->at[place] =
        sf_need_buffer(&engine->plan, &(*of_level)[place], bytes, SF_MEMORY_SCATTERED, SF_SCRATCH);
    return SF_OK;
}

static unsigned group_size_for(const sf_device_info *device, sf_step step) {
    if (device->is_cpu && step != SF_STEP_jump_in_tiles)
        return 1;
    return (unsigned)sf_least(GPU_GROUP, device->max_group_size);
}

uint64_t sf_engine_threads(const sf_engine *engine, const sf_job *job) {
    uint64_t units = engine->info->compute_units;
    uint64_t count = job->settings.count;
    uint64_t threads =
        engine->info->is_cpu
            ? sf_least(sf_divide_up(count, CPU_NODES_PER_THREAD), units * CPU_THREADS_PER_UNIT)
            : sf_least(count, units * engine->info->threads_per_unit);
    uint64_t fewest = sf_divide_up(count, sf_most_items(engine->info));
    unsigned group_size = group_size_for(engine->info, SF_STEP_load_nodes);
    return sf_divide_up(threads > fewest ? threads : fewest, group_size) * group_size;
}

uint64_t sf_engine_cores(const sf_engine *engine, const sf_job *job) {
    return sf_least(sf_engine_threads(engine, job), engine->info->compute_units);
}

static uint64_t groups_for(const sf_engine *engine, sf_step step, const sf_job *job) {
    unsigned group_size = group_size_for(engine->info, step);
    uint64_t threads = sf_engine_threads(engine, job);
    if ((step == SF_STEP_walk_sublists || step == SF_STEP_claim_nodes) && !engine->info->is_cpu)
        return sf_divide_up(job->settings.walks, group_size);
    if (step == SF_STEP_walk_sublists || step == SF_STEP_walk_trunks || step == SF_STEP_sweep_nodes)
        return sf_engine_cores(engine, job);
    // On a CPU one thread can link the tour, so that f64 sums are added in the same order each
    // time.
    bool is_for_one = step == SF_STEP_link_tour && engine->type == SF_F64 && engine->info->is_cpu &&
                      !engine->info->most_rounds;
    if (is_for_one || step == SF_STEP_report_outcome)
        return 1;
    // A stretch of the tour takes up to 32 rounds.
    if (step == SF_STEP_measure_subtrees && engine->info->most_rounds)
        return 4 * threads / group_size;
    if (step == SF_STEP_jump_in_tiles && engine->info->is_cpu)
        return threads;
    if (step == SF_STEP_jump_to_the_end)
        return sf_least(threads / group_size, engine->kernels[engine->type][step]->resident_groups);
    return threads / group_size;
}

#define AS_ROW(name, template) {#name, template},
static const struct {
    const char *name;
    const char *template_path;
} steps[SF_STEPS] = {SF_PORTABLE_STEPS(AS_ROW) SF_DEVICE_STEPS(AS_ROW)};

// A template may call on those of earlier steps.
static const struct {
    const char *template_path;
    sf_steps helpers;
} dependents[] = {
    {"jump/words.cl", SF_WITH(hash_links)},
    {"jump/trunks.cl", SF_WITH(hash_links) | SF_WITH(pack_nodes)},
    {"jump/sweep.cl", SF_WITH(hash_links) | SF_WITH(pack_nodes)},
    {"jump/unwatched.cl", SF_WITH(jump_once)},
    {"jump/counters.cl", SF_WITH(count_children)},
    {"jump/rake.cl", SF_WITH(activate) | SF_WITH(count_children)},
    {"jump/grid.cl", SF_WITH(jump_once)},
};

static sf_steps with_helpers(sf_steps chosen) {
    for (sf_step step = 0; step < SF_STEPS; step++)
        for (size_t i = 0; chosen >> step & 1 && i < SF_COUNT(dependents); i++)
            if (strcmp(dependents[i].template_path, steps[step].template_path) == 0)
                chosen |= dependents[i].helpers;
    return chosen;
}

static sf_tool tool_for(const sf_device_info *device, sf_type type, sf_steps chosen) {
    sf_tool tool = {type, 1, .templates = {"jump/shared.cl", "jump/job.cl", "jump/values.cl"}};
    size_t count = 3;
    if (chosen & SF_WITH(jump_to_the_end)) {
        tool.templates[count++] = "common/waiting.cl";
        tool.templates[count++] = "common/grid_barrier.cl";
    }
    if (chosen & (SF_WITH(jump_to_the_end) | SF_WITH(climb) | SF_WITH(find_waiting)))
        tool.needs = SF_FEATURE_DEVICE_FENCE;
    chosen = with_helpers(chosen);
    for (sf_step step = 0; step < SF_STEPS; step++) {
        if (!(chosen >> step & 1))
            continue;
        if (strcmp(tool.templates[count - 1], steps[step].template_path) != 0)
            tool.templates[count++] = steps[step].template_path;
        tool.group_size = group_size_for(device, step);
    }
    return tool;
}

sf_status sf_engine_source(const sf_device_info *device, sf_type type, sf_steps chosen,
                           char **source) {
    sf_tool tool = tool_for(device, type, chosen | SF_WITH(load_nodes));
    return sf_compose_tool(device, &tool, source);
}

static sf_status find_kernel(sf_engine *engine, sf_step step, const sf_kernel **kernel) {
    static const sf_kernel *const on_host[SF_TYPE_COUNT] = {
        [SF_I32] = sf_host_steps_i32, [SF_I64] = sf_host_steps_i64, [SF_F64] = sf_host_steps_f64};
    if (!engine->info->prelude) {
        *kernel = &on_host[engine->type][step];
        return SF_OK;
    }
    sf_tool tool = tool_for(engine->info, engine->type, (sf_steps)1 << step);
    return sf_tool_kernel(engine->plan.device, &tool, steps[step].name, kernel);
}

sf_status sf_engine_add(sf_engine *engine, sf_step step, const sf_job *job, const sf_pass *extras) {
    const sf_kernel **kernel = &engine->kernels[engine->type][step];
    if (!*kernel)
        SF_TRY(find_kernel(engine, step, kernel));
    sf_pass pass = extras ? *extras : (sf_pass){0};
    sf_launch *launch = &pass.launch;
    launch->kernel = *kernel;
    launch->groups[0] = groups_for(engine, step, job);
    launch->group_size[0] = group_size_for(engine->info, step);
    launch->groups[1] = launch->group_size[1] = 1;
    launch->touched_bytes = 2 * sizeof(u32) * job->settings.count;
    for (int place = 0; place < SF_PLACES; place++)
        launch->arguments[place] =
            SF_BUFFER_ARGUMENT(job->at[place] ? job->at[place] : &engine->counters.buffer);
    launch->arguments[SF_PLACES] = SF_VALUE_ARGUMENT(job->settings);
    if (pass.resets == &engine->counters)
        memset(engine->seen, 0, sizeof engine->seen);
    return sf_add_pass(&engine->plan, &pass);
}

sf_status sf_engine_enqueue(sf_engine *engine) {
    sf_status status = sf_enqueue(&engine->plan);
    sf_clear_passes(&engine->plan);
    // The next variant may need less.
    for (sf_plan_buffer *own = engine->plan.buffers; own && status == SF_NO_MEMORY; own = own->next)
        own->bytes = own->buffer.bytes;
    return status;
}

sf_status sf_engine_finish(sf_engine *engine) {
    SF_TRY(sf_engine_enqueue(engine));
    return sf_device_finish(engine->plan.device);
}

sf_status sf_engine_count(sf_engine *engine) {
    SF_TRY(sf_engine_enqueue(engine));
    if (!engine->plan.watched) // else its last pass has read them
        SF_TRY(sf_read_back(&engine->counters));
    const u32 *now = engine->counters.on_host;
    for (int counter = 0; counter < COUNTERS; counter++)
        engine->moved[counter] = now[counter] - engine->seen[counter];
    u64 roughly = (u64)engine->moved[COARSE_JUMPS] * JUMPS_PER_COARSE;
    engine->facts.jumps += roughly + (u32)(engine->moved[JUMPS] - roughly);
    memcpy(engine->seen, now, sizeof engine->seen);
    if (engine->moved[STRAYS])
        return sf_fail(SF_INVALID, "a link is out of range");
    return SF_OK;
}

sf_status sf_engine_run(sf_engine *engine, sf_step step, const sf_job *job) {
    SF_TRY(sf_engine_add(engine, step, job, NULL));
    return sf_engine_count(engine);
}
