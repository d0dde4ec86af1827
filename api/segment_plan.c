// Segments and axes in the caller's device memory.
#include "api/call.h"
#include "reduce/custom.h"
#include "reduce/segments/plan.h"

static sf_status create(sf_device *device, const sf_operator *op, const char *name,
                        uint64_t capacity, sf_segment_plan **plan) {
    sf_segment_strategy strategy;
    SF_TRY(sf_segment_strategy_find(name ? name : "auto", &strategy));
    SF_TRY(sf_choose_kernel_device(&device));
    SF_KEEP_CALLERS_STATE(device->backend);
    return sf_make_proven_segment_plan(device, op, strategy, capacity, plan);
}

sf_status sf_segment_plan_create(sf_device *device, sf_op op, sf_type type, const char *strategy,
                                 uint64_t capacity, sf_segment_plan **plan) {
    SF_REQUIRE(plan);
    *plan = NULL;
    SF_REQUIRE(device);
    const sf_operator *built_in;
    SF_TRY(sf_built_in(op, type, &built_in));
    return create(device, built_in, strategy, capacity, plan);
}

sf_status sf_segment_plan_create_custom(sf_device *device, const sf_custom_op *op,
                                        const char *strategy, uint64_t capacity,
                                        sf_segment_plan **plan) {
    SF_REQUIRE(plan);
    *plan = NULL;
    SF_REQUIRE(device);
    sf_operator custom;
    SF_TRY(sf_custom_create(op, &custom));
    sf_status status = create(device, &custom, strategy, capacity, plan);
    sf_custom_release(&custom);
    return status;
}

// `offsets` is NULL along an axis.
static sf_status enqueue(sf_segment_plan *plan, const sf_segment_layout *layout,
                         const sf_input *inputs, const sf_input *offsets, const sf_output *results,
                         const sf_output *outcome) {
    sf_device *device = plan->work.device;
    sf_segment_buffers buffers = {0};
    SF_BEGIN_WORK(device);
    for (unsigned i = 0; i < plan->op->inputs; i++)
        SF_TRY(sf_borrow_items(device, i ? "input 1" : "input 0", &inputs[i], layout->elements,
                               plan->op->element_bytes, &buffers.inputs[i]));
    SF_TRY(sf_borrow_items(device, "the results", results, layout->segments,
                           sf_segment_result_bytes(plan->op), &buffers.results));
    if (offsets)
        SF_TRY(sf_borrow_items(device, "the offsets", offsets, layout->segments + 1,
                               sizeof(uint64_t), &buffers.offsets));
    SF_TRY(
        sf_borrow_items(device, "the outcome", outcome, 1, sizeof(sf_outcome), &buffers.outcome));
    SF_TRY(sf_queue_segments(plan, layout, &buffers));
    return sf_end_queueing(device);
}

sf_status sf_segment_plan_enqueue(sf_segment_plan *plan, const sf_input *inputs, uint64_t count,
                                  const sf_input *offsets, uint64_t segments,
                                  const sf_output *results, const sf_output *outcome) {
    SF_REQUIRE(plan);
    SF_REQUIRE(inputs);
    SF_REQUIRE(offsets);
    SF_REQUIRE(results);
    SF_REQUIRE(outcome);
    sf_segment_layout layout = sf_layout_of_offsets(count, segments);
    return enqueue(plan, &layout, inputs, offsets, results, outcome);
}

sf_status sf_segment_plan_enqueue_axis(sf_segment_plan *plan, const sf_input *inputs,
                                       const uint64_t *shape, unsigned axes, int axis,
                                       const sf_output *results, const sf_output *outcome) {
    SF_REQUIRE(plan);
    SF_REQUIRE(inputs);
    SF_REQUIRE_ARRAY(shape, axes);
    SF_REQUIRE(results);
    SF_REQUIRE(outcome);
    sf_segment_layout layout;
    SF_TRY(sf_layout_of_axis(shape, axes, axis, &layout));
    return enqueue(plan, &layout, inputs, NULL, results, outcome);
}
