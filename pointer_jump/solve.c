// A whole task on host memory.
#include "pointer_jump/jump.h"

enum { NEXT, WEIGHTS, RESULTS, BUFFERS };

sf_status sf_jump_solve(sf_device *device, sf_jump_task task, const char *variant,
                        const int32_t *next, const void *weights, uint64_t count, void *results) {
    SF_TRY(sf_jump_check(sf_device_describe(device), task, variant));
    if (count == 0)
        return SF_OK;
    uint64_t value_bytes = count * sf_type_bytes(sf_jump_result_type(task));
    sf_buffer buffers[BUFFERS] = {0};
    sf_jump_plan *plan;
    SF_TRY(sf_jump_create(device, task, count, &plan));
    sf_status status = sf_buffer_share(device, (void *)next, count * sizeof *next, &buffers[NEXT]);
    if (status == SF_OK && weights)
        status = sf_buffer_share(device, (void *)weights, value_bytes, &buffers[WEIGHTS]);
    if (status == SF_OK)
        status = sf_buffer_allocate(device, value_bytes, SF_MEMORY_SCATTERED, &buffers[RESULTS]);
    if (status == SF_OK)
        status = sf_jump_run(plan, variant, &buffers[NEXT], weights ? &buffers[WEIGHTS] : NULL,
                             &buffers[RESULTS]);
    sf_jump_destroy(plan);
    if (status == SF_OK)
        status = sf_buffer_read(&buffers[RESULTS], results, value_bytes);
    for (int i = 0; i < BUFFERS; i++)
        sf_buffer_free(&buffers[i]);
    return status;
}
