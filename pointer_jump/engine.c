#include "pointer_jump/engine.h"

#include "kernels/runtime/team.h"
#include "sync/compose.h"

#include <stdlib.h>
#include <string.h>

sf_host_steps sf_host_steps_i32, sf_host_steps_i64, sf_host_steps_f64;

enum {
    GPU_GROUP = 256,
    GPU_THREADS_PER_UNIT = 2048,
    CPU_NODES_PER_THREAD = 8192,
    CPU_THREADS_PER_UNIT = 8
};

sf_status sf_engine_zero_counters(sf_engine *engine) {
    memset(engine->seen, 0, sizeof engine->seen);
    return sf_buffer_fill(&engine->counters, 0);
}

sf_status sf_engine_open(sf_engine *engine, sf_device *device, sf_type type) {
    *engine = (sf_engine){device, sf_device_describe(device), .type = type};
    SF_TRY(sf_buffer_allocate(device, sizeof engine->seen, SF_MEMORY_DEVICE, &engine->counters));
    return sf_engine_zero_counters(engine);
}

void sf_engine_close(sf_engine *engine) {
    for (int level = 0; level < SF_MAX_LEVELS; level++)
        for (int place = 0; place < SF_PLACES; place++)
            sf_buffer_free(&engine->scratch[level][place]);
    sf_buffer_free(&engine->counters);
}

sf_status sf_engine_poison(sf_engine *engine) {
    for (int level = 0; level < SF_MAX_LEVELS; level++)
        for (int place = 0; place < SF_PLACES; place++)
            SF_TRY(sf_buffer_fill(&engine->scratch[level][place], SF_POISON));
    return SF_OK;
}

sf_status sf_engine_provide(sf_engine *engine, sf_job *job, sf_jump_place place, uint64_t bytes) {
    sf_buffer *buffer = &engine->scratch[job->level][place];
    job->at[place] = buffer;
    engine->facts.scratch_bytes += bytes;
    if (buffer->handle && buffer->bytes >= bytes)
        return SF_OK;
    sf_buffer_free(buffer);
    return sf_buffer_allocate(engine->device, sf_divide_up(bytes, 4) * 4, SF_MEMORY_SCATTERED,
                              buffer);
}

static uint64_t least(uint64_t one, uint64_t other) { return one < other ? one : other; }

static unsigned group_size_for(const sf_device_info *device, sf_step step) {
    if (device->is_cpu && step != SF_STEP_jump_in_tiles)
        return 1;
    return (unsigned)least(GPU_GROUP, device->max_group_size);
}

uint64_t sf_engine_threads(const sf_engine *engine, const sf_job *job) {
    uint64_t units = engine->info->compute_units;
    uint64_t count = job->settings.count;
    uint64_t threads = engine->info->is_cpu ? least(sf_divide_up(count, CPU_NODES_PER_THREAD),
                                                    units * CPU_THREADS_PER_UNIT)
                                            : least(count, units * GPU_THREADS_PER_UNIT);
    uint64_t fewest = sf_divide_up(count, sf_most_items(engine->info));
    unsigned group_size = group_size_for(engine->info, SF_STEP_load_nodes);
    return sf_divide_up(threads > fewest ? threads : fewest, group_size) * group_size;
}

static uint64_t groups_for(const sf_engine *engine, sf_step step, const sf_job *job) {
    unsigned group_size = group_size_for(engine->info, step);
    uint64_t threads = sf_engine_threads(engine, job);
    // The last walks of a CPU thread overlap with few others, so there is only one thread per core.
    if (step == SF_STEP_walk_sublists)
        return engine->info->is_cpu ? least(threads, engine->info->compute_units)
                                    : sf_divide_up(job->settings.walks, group_size);
    if (step == SF_STEP_jump_in_tiles && engine->info->is_cpu)
        return threads;
    if (step == SF_STEP_jump_to_the_end)
        return least(threads / group_size, engine->kernels[step]->resident_groups);
    return threads / group_size;
}

#define AS_ROW(name, template) {#name, template},
static const struct {
    const char *name;
    const char *template_path;
} steps[SF_STEPS] = {SF_PORTABLE_STEPS(AS_ROW) SF_DEVICE_STEPS(AS_ROW)};

static sf_tool tool_for(const sf_device_info *device, sf_type type, unsigned chosen) {
    sf_tool tool = {type, 1, .templates = {"jump/shared.cl", "jump/job.cl", "jump/values.cl"}};
    size_t count = 3;
    if (chosen & 1U << SF_STEP_jump_to_the_end) {
        tool.templates[count++] = "common/waiting.cl";
        tool.templates[count++] = "common/grid_barrier.cl";
        chosen |= 1U << SF_STEP_jump_once;
        tool.needs = SF_FEATURE_DEVICE_FENCE;
    }
    for (sf_step step = 0; step < SF_STEPS; step++) {
        if (chosen & 1U << step) {
            tool.templates[count++] = steps[step].template_path;
            tool.group_size = group_size_for(device, step);
        }
    }
    return tool;
}

sf_status sf_engine_source(const sf_device_info *device, sf_type type, unsigned chosen,
                           char **source) {
    sf_tool tool = tool_for(device, type, chosen | 1U << SF_STEP_load_nodes);
    return sf_compose_tool(device, &tool, source);
}

static sf_status compile(sf_engine *engine, sf_step step) {
    sf_tool tool = tool_for(engine->info, engine->type, 1U << step);
    return sf_tool_kernel(engine->device, &tool, steps[step].name, &engine->kernels[step]);
}

static const sf_buffer *buffer_at(const sf_engine *engine, const sf_job *job, int place) {
    return job->at[place] ? job->at[place] : &engine->counters;
}

typedef struct {
    sf_host_steps *run;
    sf_step step;
    void *addresses[SF_PLACES];
    settings_t settings;
    u32 threads;
} host_launch;

static void run_host_thread(void *context, uint64_t thread) {
    const host_launch *launch = context;
    launch->run(launch->step, launch->addresses, launch->settings, (u32)thread, launch->threads);
}

static void start_on_host(const sf_engine *engine, sf_step step, const sf_job *job) {
    static sf_host_steps *const by_type[SF_TYPE_COUNT] = {
        [SF_I32] = sf_host_steps_i32, [SF_I64] = sf_host_steps_i64, [SF_F64] = sf_host_steps_f64};
    host_launch launch = {by_type[engine->type], step, .settings = job->settings,
                          .threads = (u32)groups_for(engine, step, job)};
    for (int place = 0; place < SF_PLACES; place++)
        launch.addresses[place] = buffer_at(engine, job, place)->handle;
    sf_team_run(run_host_thread, &launch, launch.threads, 2 * sizeof(u32) * job->settings.count);
}

sf_status sf_engine_start(sf_engine *engine, sf_step step, const sf_job *job) {
    if (!engine->info->prelude) {
        start_on_host(engine, step, job);
        return SF_OK;
    }
    if (!engine->kernels[step])
        SF_TRY(compile(engine, step));
    sf_launch launch = {.kernel = engine->kernels[step],
                        .groups = {groups_for(engine, step, job), 1},
                        .group_size = {group_size_for(engine->info, step), 1}};
    for (int place = 0; place < SF_PLACES; place++)
        launch.arguments[place] = SF_BUFFER_ARGUMENT(buffer_at(engine, job, place));
    launch.arguments[SF_PLACES] = SF_VALUE_ARGUMENT(job->settings);
    return sf_device_launch(engine->device, &launch);
}

sf_status sf_engine_run(sf_engine *engine, sf_step step, const sf_job *job) {
    u32 now[COUNTERS];
    SF_TRY(sf_engine_start(engine, step, job));
    SF_TRY(sf_buffer_read(&engine->counters, now, sizeof now));
    engine->facts.jumps += ((u64)now[JUMPS_CARRY] << 32 | now[JUMPS]) -
                           ((u64)engine->seen[JUMPS_CARRY] << 32 | engine->seen[JUMPS]);
    for (int counter = 0; counter < COUNTERS; counter++)
        engine->moved[counter] = now[counter] - engine->seen[counter];
    memcpy(engine->seen, now, sizeof now);
    if (engine->moved[STRAYS])
        return sf_fail(SF_INVALID, "a link is out of range");
    return SF_OK;
}
