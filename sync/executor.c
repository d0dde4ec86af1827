#include "sync/executor.h"

#include <stdlib.h>
#include <string.h>

// The host reads its own results in place. Counters are copied, to tell how far they have moved.
static bool is_read_in_place(const sf_plan_buffer *own) {
    return own->role == SF_RESULTS && !sf_device_describe(own->buffer.device)->prelude;
}

static void free_buffer(sf_plan_buffer *own) {
    if (own->on_host && !is_read_in_place(own))
        free(own->on_host);
    own->on_host = NULL;
    sf_buffer_free(&own->buffer);
}

static sf_status reset(sf_plan_buffer *own) {
    if (own->role == SF_COUNTERS)
        memset(own->on_host, 0, own->buffer.bytes);
    return sf_buffer_enqueue_fill(&own->buffer, 0);
}

static sf_status allocate_buffer(sf_device *device, sf_plan_buffer *own) {
    free_buffer(own);
    SF_TRY(sf_buffer_allocate(device, (own->bytes + 3) / 4 * 4, own->memory, &own->buffer));
    if (own->role == SF_SCRATCH)
        return SF_OK;
    own->on_host = is_read_in_place(own) ? own->buffer.handle : malloc(own->buffer.bytes);
    if (own->on_host)
        return own->role == SF_COUNTERS ? reset(own) : SF_OK;
    free_buffer(own);
    return sf_fail(SF_NO_MEMORY, "out of host memory");
}

sf_status sf_allocate_plan(sf_device_plan *plan) {
    for (sf_plan_buffer *own = plan->buffers; own; own = own->next) {
        if (own->buffer.handle && own->buffer.bytes >= own->bytes)
            continue;
        sf_forget_recording(plan);
        SF_TRY(allocate_buffer(plan->device, own));
    }
    return SF_OK;
}

sf_status sf_read_back(sf_plan_buffer *buffer) {
    return sf_buffer_read(&buffer->buffer, buffer->on_host, buffer->bytes);
}

static sf_status watch(sf_device_plan *plan, const sf_pass *pass) {
    const uint32_t *word = (const uint32_t *)pass->watches->on_host + pass->watched_word;
    uint32_t before = *word;
    SF_TRY(sf_read_back(pass->watches));
    plan->watched++;
    plan->has_stopped = *word == before;
    return SF_OK;
}

static sf_status run_pass(sf_device_plan *plan, sf_planned_pass *planned, uint32_t round) {
    sf_pass *pass = &planned->pass;
    for (size_t i = 0, at = 0; i < SF_MAX_ARGUMENTS; i++) {
        sf_argument *argument = &pass->launch.arguments[i];
        argument->value = argument->value ? planned->values + at : NULL;
        at += sf_value_room(argument);
    }
    uint32_t word = planned->first_word + round * (uint32_t)pass->step;
    if (pass->advances)
        memcpy(planned->values + planned->advanced_at, &word, sizeof word);
    if (pass->resets)
        SF_TRY(reset(pass->resets));
    SF_TRY(sf_device_launch(plan->device, &pass->launch));
    return pass->watches ? watch(plan, pass) : SF_OK;
}

static sf_status run_stretch(sf_device_plan *plan, sf_planned_pass *first) {
    for (uint32_t round = 0; round < first->rounds; round++) {
        for (sf_planned_pass *next = first; next < first + first->stretch; next++) {
            SF_TRY(run_pass(plan, next, round));
            if (next->pass.watches && plan->has_stopped)
                return SF_OK;
        }
    }
    return SF_OK;
}

static sf_status run_passes(sf_device_plan *plan) {
    plan->watched = 0;
    plan->has_stopped = false;
    for (unsigned at = 0; at < plan->pass_count; at += plan->passes[at].stretch)
        SF_TRY(run_stretch(plan, &plan->passes[at]));
    return SF_OK;
}

static sf_status record(sf_device_plan *plan) {
    SF_TRY(sf_device_start_recording(plan->device));
    sf_status launched = run_passes(plan);
    sf_status stopped = sf_device_stop_recording(plan->device, &plan->recording);
    if (launched != SF_OK || stopped != SF_OK)
        sf_forget_recording(plan);
    return launched != SF_OK ? launched : stopped;
}

// A replay ends some microseconds sooner than the same launch, and making a recording costs many of
// those. So each one that was made in vain doubles the wait for the next.
static bool has_earned_a_recording(sf_device_plan *plan) {
    enum { FEWEST_RUNS = 8, MOST_DOUBLINGS = 10 };
    if (!plan->may_replay || !(sf_device_describe(plan->device)->features & SF_FEATURE_GRAPHS))
        return false;
    unsigned doublings = plan->forgotten < MOST_DOUBLINGS ? plan->forgotten : MOST_DOUBLINGS;
    return plan->recording || ++plan->unchanged_runs > (unsigned)FEWEST_RUNS << doublings;
}

sf_status sf_enqueue(sf_device_plan *plan) {
    SF_TRY(sf_allocate_plan(plan));
    if (!plan->replays && !has_earned_a_recording(plan))
        return run_passes(plan);
    if (!plan->recording)
        SF_TRY(record(plan));
    return sf_device_replay(plan->device, plan->recording);
}

sf_status sf_enqueue_launch(sf_device *device, const sf_launch *launch) {
    sf_planned_pass only;
    sf_device_plan plan = {device, .passes = &only, .room = 1};
    SF_TRY(sf_add_pass(&plan, &(sf_pass){.launch = *launch}));
    return run_passes(&plan);
}

sf_status sf_poison_plan(sf_device_plan *plan) {
    for (const sf_plan_buffer *own = plan->buffers; own; own = own->next)
        if (own->role != SF_COUNTERS)
            SF_TRY(sf_buffer_fill(&own->buffer, SF_POISON));
    return SF_OK;
}

void sf_free_scratch(sf_device_plan *plan) {
    sf_forget_recording(plan);
    for (sf_plan_buffer *own = plan->buffers; own; own = own->next)
        if (own->role == SF_SCRATCH)
            free_buffer(own);
}

void sf_release_plan(sf_device_plan *plan) {
    sf_forget_recording(plan);
    for (sf_plan_buffer *own = plan->buffers; own; own = own->next) {
        free_buffer(own);
        own->is_listed = false;
    }
    free(plan->passes);
    *plan = (sf_device_plan){.device = plan->device};
}
