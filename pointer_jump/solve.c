// A whole task on host memory.
#include "pointer_jump/jump.h"

#include <stdlib.h>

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
    enum { SHARE_OF_A_GPU = 16, ON_A_CPU_BYTES = 64 << 20 };
    uint64_t bytes = sf_jump_held_bytes(space->plan);
    for (int i = 0; i < BUFFERS; i++)
        bytes += space->buffers[i].bytes;
    return bytes > (device->is_cpu ? ON_A_CPU_BYTES : device->memory_bytes / SHARE_OF_A_GPU);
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

sf_status sf_jump_solve(sf_device *device, sf_jump_task task, const char *variant,
                        const int32_t *next, const void *weights, uint64_t count, void *results) {
    const sf_device_info *info = sf_device_describe(device);
    SF_TRY(sf_jump_check(info, task, variant));
    if (count == 0)
        return SF_OK;
    workspace *space;
    SF_TRY(sf_device_keep(device, sizeof *space, empty, (void **)&space));
    if (space->task != task)
        empty(space);
    space->task = task;
    sf_status status = run(device, space, variant, next, weights, count);
    sf_buffer_hide(&space->buffers[NEXT]);
    sf_buffer_hide(&space->buffers[WEIGHTS]);
    bool stays = status == SF_OK && !is_too_large_to_keep(info, space);
    if (!stays) { // before the results' pages are touched
        sf_jump_destroy(space->plan);
        space->plan = NULL;
    }
    if (status == SF_OK)
        status = sf_buffer_read(&space->buffers[RESULTS], results,
                                count * sf_type_bytes(sf_jump_result_type(task)));
    if (!stays)
        empty(space);
    return status;
}
