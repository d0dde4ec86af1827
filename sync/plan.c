#include "sync/plan.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const sf_buffer *sf_need_buffer(sf_device_plan *plan, sf_plan_buffer *buffer, uint64_t bytes,
                                sf_memory memory, sf_buffer_role role) {
    if (!buffer->is_listed) {
        buffer->next = plan->buffers;
        buffer->is_listed = true;
        plan->buffers = buffer;
    }
    buffer->bytes = bytes;
    buffer->memory = memory;
    buffer->role = role;
    return &buffer->buffer;
}

static sf_status check_launchable(const sf_device_info *device, const sf_launch *launch) {
    uint64_t groups = launch->groups[0];
    unsigned size = launch->group_size[0] * launch->group_size[1];
    if (groups > device->max_groups || groups * launch->group_size[0] > device->max_threads)
        return sf_fail(SF_UNSUPPORTED, "%" PRIu64 " groups of %u are more than %s can launch",
                       groups, size, device->id);
    if (size > launch->kernel->max_group_size)
        return sf_fail(SF_UNSUPPORTED, "%s runs this kernel in groups of at most %u", device->id,
                       launch->kernel->max_group_size);
    return SF_OK;
}

static sf_status keep_values(sf_planned_pass *planned) {
    const sf_pass *pass = &planned->pass;
    size_t used = 0;
    for (size_t i = 0; i < SF_MAX_ARGUMENTS; i++) {
        const sf_argument *argument = &pass->launch.arguments[i];
        if (!argument->value)
            continue;
        if (used + sf_value_room(argument) > sizeof planned->values)
            return sf_fail(SF_INVALID, "a pass has more than %d bytes of values",
                           SF_PASS_VALUE_BYTES);
        uintptr_t inside = (uintptr_t)pass->advances - (uintptr_t)argument->value;
        if (inside < argument->bytes)
            planned->advanced_at = used + inside;
        memcpy(planned->values + used, argument->value, argument->bytes);
        used += sf_value_room(argument);
    }
    return SF_OK;
}

sf_status sf_add_pass(sf_device_plan *plan, const sf_pass *pass) {
    SF_TRY(check_launchable(sf_device_describe(plan->device), &pass->launch));
    if (!pass->launch.groups[0])
        return SF_OK;
    if (plan->pass_count == plan->room) {
        sf_planned_pass *more = realloc(plan->passes, (2 * plan->room + 1) * sizeof *more);
        if (!more)
            return sf_fail(SF_NO_MEMORY, "out of host memory");
        plan->passes = more;
        plan->room = 2 * plan->room + 1;
    }
    sf_planned_pass *planned = &plan->passes[plan->pass_count];
    planned->pass = *pass;
    planned->first_word = pass->advances ? *pass->advances : 0;
    planned->stretch = planned->rounds = 1;
    SF_TRY(keep_values(planned));
    plan->pass_count++;
    return SF_OK;
}

void sf_repeat_passes(sf_device_plan *plan, unsigned passes, uint32_t rounds) {
    if (passes > plan->pass_count) // they had no groups
        return;
    plan->passes[plan->pass_count - passes].stretch = passes;
    plan->passes[plan->pass_count - passes].rounds = rounds;
}

void sf_clear_passes(sf_device_plan *plan) {
    sf_forget_recording(plan);
    plan->pass_count = 0;
}

void sf_forget_recording(sf_device_plan *plan) {
    plan->unchanged_runs = 0;
    plan->forgotten += plan->recording != NULL;
    sf_device_discard(plan->device, plan->recording);
    plan->recording = NULL;
}
