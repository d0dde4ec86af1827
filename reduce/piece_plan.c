#include "reduce/piece_plan.h"

#include "reduce/builder.h"
#include "reduce/exact_slots.h"
#include "sync/compose.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

sf_status sf_piece_plan_check(const sf_device_info *device, const sf_operator *op,
                              const sf_request *request) {
    return sf_method_choose(device, op, request, 0, &(sf_method){0});
}

sf_status sf_piece_plan_source(const sf_device_info *device, const sf_operator *op,
                               const sf_request *request, uint64_t count, char **source) {
    sf_method method;
    SF_TRY(sf_method_choose(device, op, request, count, &method));
    return method.builder->source
               ? method.builder->source(device, &method, source)
               : sf_fail(SF_UNSUPPORTED, "it is a kernel, and the host runs none");
}

sf_argument *sf_pass_inputs(const sf_piece_plan *plan, uint64_t room[SF_MAX_INPUTS],
                            sf_launch *launch) {
    sf_argument *next = launch->arguments;
    for (int i = 0; i < SF_MAX_INPUTS; i++) {
        room[i] = plan->inputs[i].offset / plan->op->element_bytes;
        *next++ = SF_BUFFER_ARGUMENT(&plan->inputs[i]);
        *next++ = SF_VALUE_ARGUMENT(room[i]);
    }
    *next++ = SF_VALUE_ARGUMENT(plan->count);
    return next;
}

// A kernel would read the host's memory across the bus.
const sf_buffer *sf_need_results(sf_piece_plan *plan, uint64_t bytes, sf_memory memory) {
    if (plan->finisher)
        sf_need_buffer(&plan->work, &plan->unfinished, bytes, SF_MEMORY_DEVICE, SF_SCRATCH);
    sf_need_buffer(&plan->work, &plan->results, bytes, memory, SF_RESULTS);
    return plan->outcome.handle ? &plan->unfinished.buffer : &plan->results.buffer;
}

uint64_t sf_outcome_index(const sf_piece_plan *plan) {
    return plan->outcome.handle ? plan->outcome.offset / sf_outcome_bytes(plan->op) : UINT64_MAX;
}

sf_status sf_add_finish(sf_piece_plan *plan, uint64_t count, unsigned group_size) {
    const sf_device_info *device = sf_device_describe(plan->work.device);
    if (!plan->outcome.handle)
        return SF_OK;
    if (count * (plan->result_slots ? 1 : sf_slot_count(plan->op)) > sf_most_items(device))
        return sf_fail_on_rounds(device, "combining the groups' results");
    if (plan->may_give_up && !plan->op->combine)
        return sf_fail(SF_UNSUPPORTED,
                       "a wait in %s may run out, and a custom total has no status to say so",
                       plan->facts.stages);
    uint32_t may_give_up = plan->may_give_up;
    uint64_t index = sf_outcome_index(plan);
    sf_launch launch = {
        plan->finisher,
        {1, 1},
        {group_size, 1},
        .arguments = {SF_BUFFER_ARGUMENT(&plan->unfinished.buffer), SF_VALUE_ARGUMENT(count),
                      SF_VALUE_ARGUMENT(may_give_up), SF_VALUE_ARGUMENT(plan->facts.depth),
                      SF_BUFFER_ARGUMENT(&plan->outcome), SF_VALUE_ARGUMENT(index)}};
    return sf_add_pass(&plan->work, &(sf_pass){.launch = launch});
}

// A failure leaves no passes, so that the next run builds again.
static sf_status build(sf_piece_plan *plan) {
    sf_clear_passes(&plan->work);
    plan->work.may_replay = plan->method.may_replay && !plan->outcome.handle;
    sf_status status = plan->method.builder->build(plan);
    if (status != SF_OK) {
        sf_clear_passes(&plan->work);
        plan->outcome = (sf_buffer){0};
    }
    return status;
}

// Only the compiler knows if a kernel takes smaller groups than its device. A default group size
// then shrinks; one that was asked for is refused.
static sf_status compile(sf_piece_plan *plan) {
    sf_device_info limits = *sf_device_describe(plan->work.device);
    for (unsigned tried = 0; tried != limits.max_group_size;) {
        tried = limits.max_group_size;
        SF_TRY(plan->method.builder->compile(plan, &limits));
    }
    return SF_OK;
}

static sf_status prepare(sf_piece_plan *plan) {
    if (plan->count == 0 && plan->op->needs_elements)
        return sf_fail(SF_INVALID, "an empty input has no %s", plan->op->name);
    if (plan->method.builder->compile)
        SF_TRY(compile(plan));
    SF_TRY(build(plan));
    return sf_allocate_plan(&plan->work);
}

static sf_status create(sf_device *device, const sf_operator *op, const sf_method *method,
                        uint64_t count, sf_piece_plan **plan) {
    sf_piece_plan *made = calloc(1, sizeof *made + method->builder->state_bytes);
    if (!made)
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    made->work.device = device;
    made->op = op;
    made->method = *method;
    if (method->is_tuned)
        made->method.request.name = made->method.winner.stages;
    made->count = made->capacity = count;
    sf_status status = prepare(made);
    if (status == SF_OK)
        *plan = made;
    else
        sf_piece_plan_destroy(made);
    return status;
}

sf_status sf_piece_plan_create(sf_device *device, const sf_operator *op, const sf_request *request,
                               uint64_t count, sf_piece_plan **plan) {
    *plan = NULL;
    if (count > SF_MAX_ELEMENTS)
        return sf_fail(SF_INVALID, "%" PRIu64 " elements are more than the limit of a piece, 2^32",
                       count);
    sf_method method;
    SF_TRY(sf_method_choose(sf_device_describe(device), op, request, count, &method));
    return create(device, op, &method, count, plan);
}

sf_status sf_piece_plan_like(const sf_piece_plan *plan, uint64_t count, sf_piece_plan **like) {
    return create(plan->work.device, plan->op, &plan->method, count, like);
}

void sf_piece_plan_destroy(sf_piece_plan *plan) {
    if (plan)
        sf_release_plan(&plan->work);
    free(plan);
}

const sf_piece_plan_facts *sf_piece_plan_describe(const sf_piece_plan *plan) {
    return &plan->facts;
}

sf_status sf_piece_plan_resize(sf_piece_plan *plan, uint64_t count) {
    if (count > plan->capacity || (count == 0 && plan->op->needs_elements))
        return sf_fail(SF_INVALID, "the plan does not take %" PRIu64 " elements", count);
    if (count == plan->count)
        return SF_OK;
    plan->count = count;
    return build(plan);
}

// Returns whether the passes are out of date. They point at the buffer, but hold its offset.
static bool replace(sf_piece_plan *plan, sf_buffer *kept, const sf_buffer *given) {
    bool has_moved = plan->kernel && kept->offset != given->offset;
    if (kept->handle != given->handle)
        sf_forget_recording(&plan->work);
    *kept = *given;
    return has_moved;
}

sf_status sf_piece_plan_enqueue(sf_piece_plan *plan, const sf_buffer *inputs,
                                const sf_buffer *outcome) {
    const sf_operator *op = plan->op;
    bool is_stale = !plan->work.pass_count || !outcome != !plan->outcome.handle;
    for (unsigned i = 0; i < SF_MAX_INPUTS; i++) {
        const sf_buffer *input = &inputs[i < op->inputs ? i : 0];
        if (input->device != plan->work.device || input->bytes < plan->count * op->element_bytes ||
            input->offset % op->element_bytes)
            return sf_fail(SF_INVALID, "the input is too short, misaligned or on another device");
    }
    if (outcome && !plan->finisher)
        return sf_fail(SF_INVALID, "the plan has no kernel that finishes its result");
    for (unsigned i = 0; i < SF_MAX_INPUTS; i++)
        is_stale |= replace(plan, &plan->inputs[i], &inputs[i < op->inputs ? i : 0]);
    is_stale |= replace(plan, &plan->outcome, outcome ? outcome : &(sf_buffer){0});
    if (is_stale)
        SF_TRY(build(plan));
    return sf_enqueue(&plan->work);
}

static sf_status combine_results(sf_piece_plan *plan, sf_accumulator *total) {
    const sf_operator *op = plan->method.op;
    char *results = plan->results.on_host;
    uint32_t gave_up = 0;
    if (plan->may_give_up)
        memcpy(&gave_up, results + plan->result_slots * op->accumulator_bytes, sizeof gave_up);
    if (gave_up)
        return sf_fail(SF_DEVICE_ERROR,
                       "a group of stage %s gave up waiting for another, which %s has not started "
                       "or kept running",
                       strrchr(plan->facts.stages, '+') + 1,
                       sf_device_describe(plan->work.device)->id);
    sf_combine_tree(op, results, plan->result_slots);
    memcpy(total, results, op->accumulator_bytes);
    return SF_OK;
}

static void store_real(sf_type type, double real, sf_accumulator *total) {
    if (type == SF_F32)
        memcpy(total, &(float){(float)real}, sizeof(float));
    else
        memcpy(total, &real, sizeof real);
}

sf_status sf_piece_plan_collect(sf_piece_plan *plan, sf_accumulator *total) {
    const sf_method *method = &plan->method;
    SF_TRY(sf_read_back(&plan->results));
    if (plan->result_slots)
        SF_TRY(combine_results(plan, total));
    if (!sf_piece_plan_exact_sum(plan))
        return SF_OK;
    plan->exact_sum = (sf_long_sum){0};
    if (method->parts)
        method->parts->join(total, plan->facts.depth, &plan->exact_sum);
    else
        method->builder->add_up(plan);
    store_real(plan->op->type, sf_long_sum_round(&plan->exact_sum, plan->op->type), total);
    return SF_OK;
}

sf_status sf_piece_plan_run(sf_piece_plan *plan, const sf_buffer *inputs, sf_accumulator *total) {
    SF_TRY(sf_piece_plan_enqueue(plan, inputs, NULL));
    return sf_piece_plan_collect(plan, total);
}

const sf_long_sum *sf_piece_plan_exact_sum(const sf_piece_plan *plan) {
    return plan->method.builder->add_up || plan->method.parts ? &plan->exact_sum : NULL;
}

sf_status sf_piece_plan_poison(sf_piece_plan *plan) { return sf_poison_plan(&plan->work); }

void sf_piece_plan_free_scratch(sf_piece_plan *plan) { sf_free_scratch(&plan->work); }
