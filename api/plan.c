// Plans, on the caller's device memory.
#include "api/call.h"
#include "reduce/custom.h"
#include "reduce/proof.h"
#include "reduce/running.h"
#include "sync/hazards.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct sf_plan {
    sf_device *device;
    const sf_operator *op;
    sf_operator custom;
    uint64_t capacity;
    sf_piece_plan *piece;
};

static sf_status prepare(sf_plan *made, const char *variant, sf_plan **plan) {
    SF_KEEP_CALLERS_STATE(made->device->backend);
    sf_request request = {.name = variant ? variant : "auto", .finishes = true};
    // A built-in operator's longer inputs go in pieces.
    bool is_long = made->capacity > SF_MAX_ELEMENTS && made->op != &made->custom;
    sf_status status =
        sf_hazard_find(request.name)
            ? sf_fail(SF_INVALID, "%s exhibits a fault, and so cannot be a plan", request.name)
            : sf_proven_plan_create(made->device, made->op, &request,
                                    is_long ? SF_MAX_ELEMENTS : made->capacity, &made->piece);
    if (status == SF_OK)
        *plan = made;
    else
        sf_plan_destroy(made);
    return status;
}

static sf_status begin(sf_device *device, uint64_t capacity, sf_plan **made) {
    SF_TRY(sf_choose_kernel_device(&device));
    *made = malloc(sizeof **made);
    if (!*made)
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    **made = (sf_plan){device, &(*made)->custom, .capacity = capacity};
    return SF_OK;
}

sf_status sf_plan_create(sf_device *device, sf_op op, sf_type type, const char *variant,
                         uint64_t capacity, sf_plan **plan) {
    SF_REQUIRE(plan);
    *plan = NULL;
    SF_REQUIRE(device);
    const sf_operator *built_in;
    sf_plan *made;
    SF_TRY(sf_built_in(op, type, &built_in));
    SF_TRY(begin(device, capacity, &made));
    made->op = built_in;
    return prepare(made, variant, plan);
}

sf_status sf_plan_create_custom(sf_device *device, const sf_custom_op *op, const char *variant,
                                uint64_t capacity, sf_plan **plan) {
    SF_REQUIRE(plan);
    *plan = NULL;
    SF_REQUIRE(device);
    sf_plan *made;
    SF_TRY(begin(device, capacity, &made));
    sf_status status = sf_custom_create(op, &made->custom);
    if (status == SF_OK)
        return prepare(made, variant, plan);
    free(made);
    return status;
}

void sf_plan_destroy(sf_plan *plan) {
    if (!plan)
        return;
    SF_KEEP_CALLERS_STATE(plan->device->backend);
    sf_piece_plan_destroy(plan->piece);
    sf_custom_release(&plan->custom);
    free(plan);
}

sf_status sf_borrow_items(sf_device *device, const char *name, const sf_input *place,
                          uint64_t count, size_t item_bytes, sf_buffer *buffer) {
    if (!place->buffer && count)
        return sf_fail(SF_INVALID, "the buffer of %s is NULL", name);
    if ((place->offset | count) > UINT64_MAX / 2 / item_bytes)
        return sf_fail(SF_INVALID, "the offset or the count is beyond any memory");
    return sf_buffer_borrow(device, place->buffer, place->offset * item_bytes, count * item_bytes,
                            buffer);
}

static sf_status borrow(const sf_plan *plan, const sf_input *inputs, uint64_t count,
                        sf_buffer buffers[SF_MAX_INPUTS]) {
    if (count > plan->capacity)
        return sf_fail(SF_INVALID,
                       "%" PRIu64 " elements are more than the plan's capacity, %" PRIu64, count,
                       plan->capacity);
    for (unsigned i = 0; i < plan->op->inputs; i++)
        SF_TRY(sf_borrow_items(plan->device, i ? "input 1" : "input 0", &inputs[i], count,
                               plan->op->element_bytes, &buffers[i]));
    return SF_OK;
}

static sf_status run_pieces(sf_plan *plan, const sf_input *inputs, uint64_t count,
                            sf_running *running) {
    sf_buffer buffers[SF_MAX_INPUTS];
    SF_TRY(borrow(plan, inputs, count, buffers));
    *running = (sf_running){.op = plan->op};
    for (uint64_t left = count; left; left = count - running->count) {
        uint64_t length = left < SF_MAX_ELEMENTS ? left : SF_MAX_ELEMENTS;
        SF_TRY(sf_running_run(running, plan->piece, buffers, length));
        for (unsigned i = 0; i < plan->op->inputs; i++)
            buffers[i].offset += length * plan->op->element_bytes;
    }
    return SF_OK;
}

static sf_status run_whole(sf_plan *plan, const sf_input *inputs, uint64_t count,
                           sf_accumulator *total) {
    sf_buffer buffers[SF_MAX_INPUTS];
    SF_TRY(borrow(plan, inputs, count, buffers));
    SF_TRY(sf_piece_plan_resize(plan->piece, count));
    return sf_piece_plan_run(plan->piece, buffers, total);
}

sf_status sf_plan_run(sf_plan *plan, const sf_input *inputs, uint64_t count, sf_value *result) {
    SF_REQUIRE(plan);
    SF_REQUIRE(inputs);
    SF_REQUIRE(result);
    if (plan->op == &plan->custom)
        return sf_fail(SF_INVALID, "the plan has a custom operator: call sf_plan_run_custom");
    SF_BEGIN_WORK(plan->device);
    if (count > 0 && count <= SF_MAX_ELEMENTS) {
        sf_accumulator total;
        SF_TRY(run_whole(plan, inputs, count, &total));
        return plan->op->finish(&total, result);
    }
    sf_running running;
    SF_TRY(run_pieces(plan, inputs, count, &running));
    return sf_running_finish(&running, result);
}

sf_status sf_plan_run_exact(sf_plan *plan, const sf_input *input, uint64_t count, sf_exact *sum) {
    SF_REQUIRE(plan);
    SF_REQUIRE(input);
    SF_REQUIRE(sum);
    if (strcmp(sf_piece_plan_describe(plan->piece)->stages, "exact") != 0 || plan->op->inputs != 1)
        return sf_fail(SF_INVALID, "the plan is not for the \"exact\" sum of f32 or f64");
    SF_BEGIN_WORK(plan->device);
    sf_running running;
    SF_TRY(run_pieces(plan, input, count, &running));
    sf_exact_add_long(sum, &running.real);
    return SF_OK;
}

sf_status sf_plan_run_custom(sf_plan *plan, const sf_input *input, uint64_t count, void *result) {
    SF_REQUIRE(plan);
    SF_REQUIRE(input);
    SF_REQUIRE(result);
    if (plan->op != &plan->custom)
        return sf_fail(SF_INVALID, "the plan has a built-in operator: call sf_plan_run");
    SF_BEGIN_WORK(plan->device);
    sf_accumulator total;
    SF_TRY(run_whole(plan, input, count, &total));
    memcpy(result, &total, plan->op->element_bytes);
    return SF_OK;
}

// The host has no queue, and so runs it at once.
static sf_status run_for_outcome(sf_plan *plan, const sf_buffer *inputs, sf_outcome *outcome) {
    sf_accumulator total;
    sf_value value = {0};
    SF_TRY(sf_piece_plan_run(plan->piece, inputs, &total));
    *outcome = (sf_outcome){.status = plan->op->finish(&total, &value)};
    if (value.type == SF_I64)
        outcome->value.integer = value.integer;
    else if (value.type == SF_F64)
        outcome->value.f64 = value.real;
    else
        outcome->value.f32 = (float)value.real;
    return SF_OK;
}

sf_status sf_plan_enqueue(sf_plan *plan, const sf_input *inputs, uint64_t count,
                          const sf_output *result) {
    SF_REQUIRE(plan);
    SF_REQUIRE(inputs);
    SF_REQUIRE(result);
    SF_BEGIN_WORK(plan->device);
    sf_buffer buffers[SF_MAX_INPUTS];
    sf_buffer outcome;
    SF_TRY(borrow(plan, inputs, count, buffers));
    SF_TRY(sf_borrow_items(plan->device, "the result", result, 1, sf_outcome_bytes(plan->op),
                           &outcome));
    if (count > SF_MAX_ELEMENTS)
        return sf_fail(SF_INVALID, "a queued run takes up to 2^32 elements, not %" PRIu64, count);
    if (count == 0 && plan->op->needs_elements)
        return sf_fail(SF_INVALID, "an empty input has no %s", plan->op->name);
    SF_TRY(sf_piece_plan_resize(plan->piece, count));
    if (!sf_device_describe(plan->device)->prelude)
        return run_for_outcome(plan, buffers, sf_host_address(&outcome));
    SF_TRY(sf_piece_plan_enqueue(plan->piece, buffers, &outcome));
    return sf_end_queueing(plan->device);
}
