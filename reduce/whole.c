#include "reduce/whole.h"

#include "reduce/host.h"
#include "reduce/kept.h"
#include "reduce/pieces.h"
#include "reduce/sums.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    sf_device *device;
    const sf_operator *op;
    const char *variant;
    sf_running *total; // or else each piece's result goes here:
    char *next_result;
    sf_piece_plan *plan;
    bool is_running;
    uint64_t running_count;
} job;

static sf_status collect_piece(job *work) {
    sf_accumulator result;
    if (!work->is_running)
        return SF_OK;
    work->is_running = false;
    SF_TRY(sf_piece_plan_collect(work->plan, &result));
    if (work->total)
        sf_running_add(work->total, &result, sf_piece_plan_exact_sum(work->plan),
                       work->running_count);
    else
        work->next_result = mempcpy(work->next_result, &result, work->op->element_bytes);
    return SF_OK;
}

// The first piece is the longest. A GPU works on one while the host sends the next.
static sf_status add_piece(void *context, const sf_buffer *inputs, uint64_t count) {
    job *work = context;
    SF_TRY(collect_piece(work));
    if (!work->plan)
        SF_TRY(sf_kept_plan(work->device, work->op, work->variant, count, &work->plan));
    SF_TRY(sf_piece_plan_resize(work->plan, count));
    SF_TRY(sf_piece_plan_enqueue(work->plan, inputs, NULL));
    work->is_running = true;
    work->running_count = count;
    return sf_device_describe(work->device)->is_cpu ? collect_piece(work) : SF_OK;
}

static sf_status end_job(job *work, sf_status status) {
    if (status == SF_OK)
        status = collect_piece(work);
    if (status != SF_OK)
        sf_drop_kept(work->device);
    return status;
}

sf_status sf_reduce_pieces(sf_device *device, const char *variant, const void *const *inputs,
                           uint64_t count, sf_running *total) {
    job work = {device, total->op, variant, .total = total};
    return end_job(&work, sf_for_each_piece(device, total->op, inputs, count, add_piece, &work));
}

// The pieces' results are the device's next input.
sf_status sf_reduce_on_device(sf_device *device, const sf_operator *op, const void *elements,
                              uint64_t count, void *result) {
    uint64_t limit = sf_piece_limit(sf_device_describe(device), op);
    uint64_t pieces = count ? sf_divide_up(count, limit) : 1;
    char *results = malloc(pieces * op->element_bytes);
    if (!results)
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    job work = {device, op, "auto", .next_result = results};
    sf_buffer nothing = {0};
    sf_status status = count ? sf_for_each_piece(device, op, &elements, count, add_piece, &work)
                             : sf_buffer_allocate(device, 0, SF_MEMORY_DEVICE, &nothing);
    if (status == SF_OK && count == 0) // the device knows the identity, too
        status = add_piece(&work, &nothing, 0);
    status = end_job(&work, status);
    if (status == SF_OK && pieces == 1)
        memcpy(result, results, op->element_bytes);
    else if (status == SF_OK)
        status = sf_reduce_on_device(device, op, results, pieces, result);
    sf_buffer_free(&nothing);
    free(results);
    return status;
}

// The bound holds only in full IEEE arithmetic. The exact kernels need none.
static bool can_bound(const sf_device *device, const sf_operator *op) {
    unsigned needs = SF_FEATURE_F64 | (op->type == SF_F32 ? SF_FEATURE_F32_SUBNORMALS : 0);
    return (sf_device_describe(device)->features & needs) == needs;
}

static bool is_the_host(const sf_device *device) { return !sf_device_describe(device)->prelude; }

// A plan would take longer to run than these do.
static bool is_short(const sf_device *device, const sf_operator *op, uint64_t count) {
    return count && count <= SF_MAX_ELEMENTS && is_the_host(device) &&
           count * op->inputs * op->element_bytes < sf_shared_from_bytes(op);
}

sf_status sf_add_exactly(sf_device *device, const void *const inputs[SF_MAX_INPUTS], uint64_t count,
                         sf_running *total) {
    if (count == 0 || count > SF_EXACT_SHARED_FROM || !is_the_host(device))
        return sf_reduce_pieces(device, "exact", inputs, count, total);
    sf_long_sum_add_range(&total->real, total->op, inputs, 0, count);
    total->count += count;
    return SF_OK;
}

static sf_status estimate(sf_device *device, const sf_operator *bounded, const void *const *inputs,
                          uint64_t count, sf_accumulator *total) {
    if (is_short(device, bounded, count)) {
        bounded->fold_vector(inputs, 0, count, total);
        return SF_OK;
    }
    sf_running running = {.op = bounded};
    SF_TRY(sf_reduce_pieces(device, "auto", inputs, count, &running));
    *total = running.combined;
    return SF_OK;
}

sf_status sf_reduce_rounded(sf_device *device, const sf_operator *op,
                            const void *const inputs[SF_MAX_INPUTS], uint64_t count,
                            sf_value *value) {
    sf_accumulator total;
    if (!op->rounds && is_short(device, op, count)) {
        op->fold_vector(inputs, 0, count, &total);
        return op->finish(&total, value);
    }
    if (op->rounds && count && can_bound(device, op)) {
        const sf_bounded_sum *bounded = sf_bounded_form(op);
        double rounded;
        SF_TRY(estimate(device, &bounded->op, inputs, count, &total));
        if ((bounded->settle(&total, count, &rounded) && isfinite(rounded)) ||
            (is_the_host(device) && bounded->is_special(&total, &rounded))) {
            *value = (sf_value){op->type, .real = rounded};
            return SF_OK;
        }
    }
    sf_running running = {.op = op};
    SF_TRY(op->rounds ? sf_add_exactly(device, inputs, count, &running)
                      : sf_reduce_pieces(device, "auto", inputs, count, &running));
    return sf_running_finish(&running, value);
}
