// Reductions of host memory in one call.
#include "api/arguments.h"
#include "reduce/custom.h"
#include "reduce/operators.h"
#include "reduce/pieces.h"
#include "reduce/running.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    sf_device *device;
    sf_request request;
    sf_running running;
    sf_piece_plan *plan;
    char *next_result; // of a custom operator's pieces
} job;

sf_status sf_built_in(sf_op op, sf_type type, const sf_operator **found) {
    *found = (unsigned)type < SF_TYPE_COUNT ? sf_operator_at((unsigned)op, type) : NULL;
    return *found ? SF_OK : sf_fail(SF_INVALID, "%d is no sf_op, or %d no sf_type", op, type);
}

// The first piece is the longest.
static sf_status make_plan(job *work, uint64_t count) {
    return work->plan ? SF_OK
                      : sf_piece_plan_create(work->device, work->running.op, &work->request, count,
                                             &work->plan);
}

static sf_status add_piece(void *context, const sf_buffer *inputs, uint64_t count) {
    job *work = context;
    SF_TRY(make_plan(work, count));
    return sf_running_run(&work->running, work->plan, inputs, count);
}

static sf_status run_pieces(job *work, const void *const *inputs, uint64_t count,
                            sf_piece_handler *handle) {
    sf_status status =
        sf_for_each_piece(work->device, work->running.op, inputs, count, handle, work);
    sf_piece_plan_destroy(work->plan);
    work->plan = NULL;
    return status;
}

static sf_status reduce(sf_device *device, sf_op op, sf_type type, const void *const *inputs,
                        uint64_t count, sf_value *result) {
    job work = {device, .request.name = "auto"};
    SF_TRY(sf_built_in(op, type, &work.running.op));
    SF_TRY(run_pieces(&work, inputs, count, add_piece));
    return sf_running_finish(&work.running, result);
}

sf_status sf_reduce(sf_device *device, sf_op op, sf_type type, const void *elements, uint64_t count,
                    sf_value *result) {
    SF_REQUIRE(device);
    SF_REQUIRE_ARRAY(elements, count);
    SF_REQUIRE(result);
    if (op == SF_DOT)
        return sf_fail(SF_INVALID, "a dot product takes two inputs: call sf_dot");
    return reduce(device, op, type, &elements, count, result);
}

sf_status sf_dot(sf_device *device, sf_type type, const void *left, const void *right,
                 uint64_t count, sf_value *result) {
    SF_REQUIRE(device);
    SF_REQUIRE_ARRAY(left, count);
    SF_REQUIRE_ARRAY(right, count);
    SF_REQUIRE(result);
    return reduce(device, SF_DOT, type, (const void *[]){left, right}, count, result);
}

sf_status sf_sum_exact(sf_device *device, sf_type type, const void *elements, uint64_t count,
                       sf_exact *sum) {
    SF_REQUIRE(device);
    SF_REQUIRE_ARRAY(elements, count);
    SF_REQUIRE(sum);
    if (type != SF_F32 && type != SF_F64)
        return sf_fail(SF_INVALID,
                       "an sf_exact takes f32 and f64; sf_reduce sums integers exactly");
    job work = {device, .request.name = "exact"};
    SF_TRY(sf_built_in(SF_SUM, type, &work.running.op));
    SF_TRY(run_pieces(&work, &elements, count, add_piece));
    sf_exact_merge(sum, &work.running.real);
    return SF_OK;
}

static sf_status keep_piece(void *context, const sf_buffer *input, uint64_t count) {
    job *work = context;
    sf_accumulator total;
    SF_TRY(make_plan(work, count));
    SF_TRY(sf_piece_plan_resize(work->plan, count));
    SF_TRY(sf_piece_plan_run(work->plan, input, &total));
    work->next_result = mempcpy(work->next_result, &total, work->running.op->element_bytes);
    return SF_OK;
}

// Only the device can combine, so the pieces' results are its next input.
static sf_status reduce_custom(job *work, const void *elements, uint64_t count, void *result) {
    const sf_operator *op = work->running.op;
    uint64_t limit = sf_piece_limit(sf_device_describe(work->device), op);
    uint64_t pieces = count ? sf_divide_up(count, limit) : 1;
    char *results = work->next_result = malloc(pieces * op->element_bytes);
    if (!results)
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    sf_buffer nothing = {0};
    sf_status status = count ? run_pieces(work, &elements, count, keep_piece)
                             : sf_buffer_allocate(work->device, 0, SF_MEMORY_DEVICE, &nothing);
    if (status == SF_OK && count == 0) // the device knows the identity, too
        status = keep_piece(work, &nothing, 0);
    if (status == SF_OK && pieces == 1)
        memcpy(result, results, op->element_bytes);
    else if (status == SF_OK)
        status = reduce_custom(work, results, pieces, result);
    sf_buffer_free(&nothing);
    free(results);
    return status;
}

sf_status sf_reduce_custom(sf_device *device, const sf_custom_op *op, const void *elements,
                           uint64_t count, void *result) {
    SF_REQUIRE(device);
    SF_REQUIRE_ARRAY(elements, count);
    SF_REQUIRE(result);
    sf_operator custom;
    SF_TRY(sf_custom_create(op, &custom));
    job work = {device, .request.name = "auto", .running.op = &custom};
    sf_status status = reduce_custom(&work, elements, count, result);
    sf_piece_plan_destroy(work.plan);
    sf_custom_release(&custom);
    return status;
}
