#include "harness/measure/checked_total.h"

#include "harness/base/numbers.h"
#include "harness/base/support.h"
#include "kernels/runtime/sim/sim.h"
#include "reduce/pieces.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

checked_total *checked_total_create(const reduction_variant *who, sf_device *device,
                                    const sf_operator *op) {
    checked_total *total = allocate(1, sizeof *total);
    total->instance = (variant_instance){who, device, .op = op};
    total->running.op = total->reference.op = op;
    return total;
}

static void release_instance(checked_total *total) {
    if (total->is_prepared)
        total->instance.who->functions->release(&total->instance);
    total->instance.state = NULL;
    total->is_prepared = false;
}

void checked_total_destroy(checked_total *total) {
    if (!total)
        return;
    release_instance(total);
    free(total);
}

static sf_status prepare(checked_total *total, uint64_t count) {
    release_instance(total);
    total->is_prepared = true;
    total->instance.count = count;
    what_ran ran = {0};
    sf_status status = total->instance.who->functions->prepare(&total->instance, &ran);
    if (total->pieces == 0)
        total->ran = ran;
    total->depth = total->instance.depth > total->depth ? total->instance.depth : total->depth;
    return status;
}

static sf_status add_piece(void *context, const sf_buffer *inputs, uint64_t count) {
    checked_total *total = context;
    const variant_functions *functions = total->instance.who->functions;
    sf_accumulator piece;
    if (!total->is_prepared || count != total->instance.count)
        SF_TRY(prepare(total, count));
    SF_TRY(functions->poison(&total->instance));
    if (functions->copy_inputs)
        SF_TRY(functions->copy_inputs(&total->instance, inputs));
    sf_status status = functions->run(&total->instance, inputs, &piece);
    SF_TRY(sf_sim_blame(total->instance.device, total->instance.who->name, status));
    sf_running_add(&total->running, &piece, total->instance.exact_sum, count);
    total->pieces++;
    return SF_OK;
}

sf_status checked_total_add(checked_total *total, const void *const inputs[SF_MAX_INPUTS],
                            uint64_t count) {
    sf_running_reference_add(&total->reference, inputs[0], inputs[1], count);
    return sf_for_each_piece(total->instance.device, total->instance.op, inputs, count, add_piece,
                             total);
}

sf_status checked_total_finish(checked_total *total, sf_value *value) {
    const sf_operator *op = total->instance.op;
    const reduction_variant *who = total->instance.who;
    SF_TRY(who->functions->check(who, sf_device_describe(total->instance.device), op));
    total->ran.other = with_count(total->ran.other, "pieces", (int64_t)total->pieces);
    sf_reference reference = sf_running_reference_result(&total->reference);
    sf_status finished = sf_running_finish(&total->running, value);
    if (finished != SF_OK && !reference.exists)
        return finished;
    if (reference.all_finite && isinf(reference.rounded))
        return sf_fail(SF_INVALID, "the %s does not fit in %s",
                       op->inputs == 2 ? "dot product" : "sum", sf_type_name(op->type));
    uint64_t depth = total->depth + (total->depth > 0); // joining the pieces rounds once
    if (finished == SF_OK && sf_reference_judge(&reference, *value, depth).right)
        return SF_OK;
    // Only `exact` and `auto` promise not to overflow on the way.
    bool may_overflow = depth > 0 && strcmp(who->name, "auto") != 0;
    if (may_overflow && !isfinite(value->real) &&
        reference.magnitude > (op->type == SF_F32 ? FLT_MAX : DBL_MAX) / 2)
        return sf_fail(SF_INVALID, "%s of this variant does not fit in %s",
                       op->inputs == 2 ? "a product or a sum of products" : "a partial sum",
                       sf_type_name(op->type));
    total->wrong = true;
    return sf_fail(SF_INVALID, "%s is wrong here: it gave %s, and the reference is %s", who->name,
                   finished == SF_OK ? value_text(*value).text : "no result",
                   value_text(reference.value).text);
}
