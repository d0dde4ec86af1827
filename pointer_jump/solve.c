// A whole task on host memory.
#include "pointer_jump/alone.h"
#include "pointer_jump/plan.h"

#include "kernels/runtime/team.h"

#include <string.h>

enum { NEXT, WEIGHTS, RESULTS, BUFFERS };

// What the device keeps, so that a repeated call allocates nothing.
typedef struct {
    sf_jump_plan *plan;
    sf_jump_task task;
    sf_buffer buffers[BUFFERS];
} workspace;

static void empty(void *kept) {
    workspace *space = kept;
    sf_jump_destroy(space->plan);
    space->plan = NULL;
    for (int i = 0; i < BUFFERS; i++)
        sf_buffer_free(&space->buffers[i]);
}

static bool is_too_large_to_keep(const sf_device_info *device, const workspace *space) {
    enum { SHARE_OF_A_GPU = 16, SHARE_OF_THE_HOST = 64 };
    uint64_t bytes = space->plan ? sf_jump_held_bytes(space->plan) : 0;
    for (int i = 0; i < BUFFERS; i++)
        bytes += space->buffers[i].bytes;
    return bytes > device->memory_bytes / (device->is_cpu ? SHARE_OF_THE_HOST : SHARE_OF_A_GPU);
}

static sf_status run(sf_device *device, workspace *space, const char *variant, const int32_t *next,
                     const void *weights, uint64_t count) {
    sf_buffer *buffers = space->buffers;
    uint64_t value_bytes = count * sf_type_bytes(sf_jump_result_type(space->task));
    if (!space->plan)
        SF_TRY(sf_jump_create(device, space->task, count, &space->plan));
    sf_jump_hurry(space->plan, true);
    SF_TRY(sf_jump_resize(space->plan, count));
    SF_TRY(sf_buffer_show(device, next, count * sizeof *next, &buffers[NEXT]));
    if (weights)
        SF_TRY(sf_buffer_show(device, weights, value_bytes, &buffers[WEIGHTS]));
    SF_TRY(sf_buffer_reserve(device, value_bytes, SF_MEMORY_SCATTERED, &buffers[RESULTS]));
    bool has_room = sf_may_be_alone(sf_device_describe(device), variant);
    return sf_jump_run_passes(space->plan, variant, &buffers[NEXT], &buffers[WEIGHTS],
                              &buffers[RESULTS], has_room ? &buffers[RESULTS] : NULL);
}

typedef struct {
    char *target;
    const char *source;
    uint64_t bytes, parts;
} copy;

static void copy_part(void *context, uint64_t part) {
    const copy *all = context;
    uint64_t first = all->bytes * part / all->parts;
    memcpy(all->target + first, all->source + first, all->bytes * (part + 1) / all->parts - first);
}

// Each thread has its part of the results in its own cache.
static sf_status hand_over(const sf_buffer *solved, void *results, uint64_t bytes) {
    enum { LEAST_PART_BYTES = 32 << 10 };
    const sf_device_info *info = sf_device_describe(solved->device);
    if (info->prelude)
        return sf_buffer_read(solved, results, bytes);
    copy all = {results, solved->handle, bytes,
                sf_least(info->compute_units, sf_divide_up(bytes, LEAST_PART_BYTES))};
    sf_team_run(copy_part, &all, all.parts, 2 * bytes);
    return SF_OK;
}

sf_status sf_jump_solve(sf_device *device, sf_jump_task task, const char *variant,
                        const int32_t *next, const void *weights, uint64_t count, void *results) {
    const sf_device_info *info = sf_device_describe(device);
    bool may_be_alone = sf_may_be_alone(info, variant);
    SF_TRY(sf_check_node_count(task, count));
    if (!may_be_alone)
        SF_TRY(sf_jump_check(info, task, variant));
    if (count == 0)
        return SF_OK;
    workspace *space;
    SF_TRY(sf_device_keep(device, sizeof *space, empty, (void **)&space));
    if (space->task != task)
        empty(space);
    space->task = task;
    sf_lone_job alone = {
        (const u32 *)next,       weights, results, (u32)count, sf_mode_of(task), device,
        &space->buffers[RESULTS]};
    if (may_be_alone && sf_solve_alone(task, &alone)) {
        if (is_too_large_to_keep(info, space))
            empty(space);
        return SF_OK;
    }
    sf_status status = run(device, space, variant, next, weights, count);
    sf_buffer_hide(&space->buffers[NEXT]);
    sf_buffer_hide(&space->buffers[WEIGHTS]);
    bool stays = status == SF_OK && !is_too_large_to_keep(info, space);
    if (!stays) { // before the results' pages are touched
        sf_jump_destroy(space->plan);
        space->plan = NULL;
    }
    if (status == SF_OK)
        status = hand_over(&space->buffers[RESULTS], results,
                           count * sf_type_bytes(sf_jump_result_type(task)));
    if (!stays)
        empty(space);
    return status;
}
