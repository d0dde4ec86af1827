// A whole task on host memory.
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
    uint64_t bytes = sf_jump_held_bytes(space->plan);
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
    return sf_jump_run(space->plan, variant, &buffers[NEXT], &buffers[WEIGHTS], &buffers[RESULTS]);
}

static bool is_solved_alone(sf_device *host, workspace *space, const int32_t *next,
                            const void *weights, uint64_t count, void *results) {
    static sf_alone *const sweeps[SF_TYPE_COUNT] = {
        [SF_I32] = sf_sweep_alone_i32, [SF_I64] = sf_sweep_alone_i64, [SF_F64] = sf_sweep_alone_f64};
    sf_type type = sf_jump_result_type(space->task);
    sf_buffer *room = &space->buffers[RESULTS];
    if (count > SF_MOST_ALONE ||
        sf_buffer_reserve(host, sf_alone_bytes(type, count), SF_MEMORY_SCATTERED, room) != SF_OK ||
        !sweeps[type]((u32)count, sf_mode_of(space->task), (const u32 *)next, weights,
                      room->handle))
        return false;
    memcpy(results, room->handle, count * sf_type_bytes(type));
    return true;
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
    bool may_be_alone = !info->prelude && strcmp(variant, "auto") == 0;
    if (!may_be_alone)
        SF_TRY(sf_jump_check(info, task, variant));
    if (count == 0)
        return SF_OK;
    workspace *space;
    SF_TRY(sf_device_keep(device, sizeof *space, empty, (void **)&space));
    if (space->task != task)
        empty(space);
    space->task = task;
    if (may_be_alone && is_solved_alone(device, space, next, weights, count, results))
        return SF_OK;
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
