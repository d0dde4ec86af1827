#include "reduce/proof.h"

#include "kernels/runtime/proof.h"
#include "reduce/builder.h"
#include "reduce/generate.h"
#include "reduce/reference.h"

#include <stdlib.h>

// From a part of one group to several groups and passes.
static const uint64_t lengths[] = {2, 3, 1000, 65537, 300001};

// Sums of these floats are exact in any order.
static sf_status make_inputs(const sf_operator *op, uint64_t count, void *const elements[],
                             sf_device *device, sf_buffer *buffers) {
    for (unsigned i = 0; i < SF_MAX_INPUTS && i < op->inputs; i++) {
        sf_pattern first = op->rounds ? SF_SMALL_INTEGERS : SF_UNIFORM;
        sf_generate_on_host(&(sf_recipe){op->type, i ? SF_SIGNS : first, count + i, .count = count},
                            elements[i]);
        SF_TRY(sf_buffer_share(device, elements[i], count * op->element_bytes, &buffers[i]));
    }
    return SF_OK;
}

static sf_status try_length(sf_piece_plan *trial, void *const elements[], sf_buffer *buffers) {
    const sf_operator *op = trial->op;
    const sf_device_info *device = sf_device_describe(trial->work.device);
    sf_accumulator total;
    sf_value value;
    SF_TRY(make_inputs(op, trial->count, elements, trial->work.device, buffers));
    SF_TRY(sf_piece_plan_poison(trial));
    SF_TRY(sf_piece_plan_run(trial, buffers, &total));
    sf_reference reference = sf_reference_of(op, elements[0], elements[1], trial->count);
    if (op->finish(&total, &value) == SF_OK && sf_reference_judge(&reference, value, 0).right)
        return SF_OK;
    return sf_fail(
        SF_DEVICE_ERROR, "the driver of %s (%s) is faulty: it gets the %s of %s wrong in %s",
        device->name, device->driver, op->name, sf_type_name(op->type), trial->facts.stages);
}

static sf_status prove_length(const sf_piece_plan *plan, uint64_t count) {
    sf_piece_plan *trial;
    sf_status status = sf_piece_plan_like(plan, count, &trial);
    if (status != SF_OK) // then no plan will take this length
        return status == SF_UNSUPPORTED ? SF_OK : status;
    void *elements[] = {malloc(count * plan->op->element_bytes),
                        malloc(count * plan->op->element_bytes)};
    sf_buffer buffers[SF_MAX_INPUTS] = {0};
    status = elements[0] && elements[1] ? try_length(trial, elements, buffers)
                                        : sf_fail(SF_NO_MEMORY, "out of host memory");
    sf_piece_plan_destroy(trial);
    for (int i = 0; i < SF_MAX_INPUTS; i++) {
        sf_buffer_free(&buffers[i]);
        free(elements[i]);
    }
    return status;
}

static sf_status try_lengths(void *context, void *findings) {
    (void)findings;
    const sf_piece_plan *plan = context;
    uint64_t longest =
        sf_device_describe(plan->work.device)->max_buffer_bytes / plan->op->element_bytes;
    for (size_t i = 0; i < SF_COUNT(lengths) && lengths[i] <= longest; i++)
        SF_TRY(prove_length(plan, lengths[i]));
    return SF_OK;
}

static sf_status prove(sf_piece_plan *plan) {
    const sf_device_info *device = sf_device_describe(plan->work.device);
    if (!plan->kernel || plan->kernel->is_proven || !plan->op->finish || device->is_simulated)
        return SF_OK;
    char *source;
    SF_TRY(plan->method.builder->source(device, &plan->method, &source));
    sf_status status = sf_prove_once(device, source, try_lengths, plan, &(char){0}, 1);
    free(source);
    ((sf_kernel *)plan->kernel)->is_proven = status == SF_OK;
    return status;
}

sf_status sf_proven_plan_create(sf_device *device, const sf_operator *op, const sf_request *request,
                                uint64_t count, sf_piece_plan **plan) {
    SF_TRY(sf_piece_plan_create(device, op, request, count, plan));
    sf_status status = prove(*plan);
    if (status != SF_OK) {
        sf_piece_plan_destroy(*plan);
        *plan = NULL;
    }
    return status;
}
