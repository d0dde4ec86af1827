// Segments and axes of host memory in one call.
#include "api/call.h"
#include "reduce/custom.h"
#include "reduce/segments/host.h"
#include "reduce/segments/upload.h"

// The host's threads are done before a device would have the data.
static sf_status run_built_in(sf_device *device, sf_op op, sf_type type, sf_segment_job job) {
    SF_TRY(sf_built_in(op, type, &job.op));
    SF_BEGIN_WORK(device);
    return sf_reduce_segments_on_host(device, job, &(uint64_t){0});
}

static sf_status run_custom(sf_device *device, const sf_custom_op *op, sf_segment_job job) {
    SF_TRY(sf_choose_kernel_device(&device));
    SF_BEGIN_WORK(device);
    sf_operator custom;
    SF_TRY(sf_custom_create(op, &custom));
    job.op = &custom;
    sf_status status = sf_reduce_segments_on_device(device, SF_BY_CHOICE, &job);
    sf_custom_release(&custom);
    return status;
}

// Both check the arguments of the function that they stand in, and declare its `job`.
#define JOB_OF_OFFSETS(left, right)                                                                \
    SF_REQUIRE(device);                                                                            \
    SF_REQUIRE_ARRAY(left, count);                                                                 \
    SF_REQUIRE_ARRAY(right, count);                                                                \
    SF_REQUIRE(offsets);                                                                           \
    SF_REQUIRE_ARRAY(results, segments);                                                           \
    sf_segment_job job = {.inputs = {left, right},                                                 \
                          .layout = sf_layout_of_offsets(count, segments),                         \
                          .offsets = offsets,                                                      \
                          .results = results}

#define JOB_OF_AXIS(left, right)                                                                   \
    sf_segment_job job = {.inputs = {left, right}, .results = results};                            \
    SF_REQUIRE(device);                                                                            \
    SF_REQUIRE_ARRAY(shape, axes);                                                                 \
    SF_TRY(sf_layout_of_axis(shape, axes, axis, &job.layout));                                     \
    SF_REQUIRE_ARRAY(left, job.layout.elements);                                                   \
    SF_REQUIRE_ARRAY(right, job.layout.elements);                                                  \
    SF_REQUIRE_ARRAY(results, job.layout.segments)

sf_status sf_reduce_segments(sf_device *device, sf_op op, sf_type type, const void *elements,
                             uint64_t count, const uint64_t *offsets, uint64_t segments,
                             void *results) {
    JOB_OF_OFFSETS(elements, elements);
    if (op == SF_DOT)
        return sf_fail(SF_INVALID, "a dot product takes two inputs: call sf_dot_segments");
    return run_built_in(device, op, type, job);
}

sf_status sf_dot_segments(sf_device *device, sf_type type, const void *left, const void *right,
                          uint64_t count, const uint64_t *offsets, uint64_t segments,
                          void *results) {
    JOB_OF_OFFSETS(left, right);
    return run_built_in(device, SF_DOT, type, job);
}

sf_status sf_reduce_segments_custom(sf_device *device, const sf_custom_op *op, const void *elements,
                                    uint64_t count, const uint64_t *offsets, uint64_t segments,
                                    void *results) {
    JOB_OF_OFFSETS(elements, elements);
    return run_custom(device, op, job);
}

sf_status sf_reduce_axis(sf_device *device, sf_op op, sf_type type, const void *elements,
                         const uint64_t *shape, unsigned axes, int axis, void *results) {
    JOB_OF_AXIS(elements, elements);
    if (op == SF_DOT)
        return sf_fail(SF_INVALID, "a dot product takes two inputs: call sf_dot_axis");
    return run_built_in(device, op, type, job);
}

sf_status sf_dot_axis(sf_device *device, sf_type type, const void *left, const void *right,
                      const uint64_t *shape, unsigned axes, int axis, void *results) {
    JOB_OF_AXIS(left, right);
    return run_built_in(device, SF_DOT, type, job);
}

sf_status sf_reduce_axis_custom(sf_device *device, const sf_custom_op *op, const void *elements,
                                const uint64_t *shape, unsigned axes, int axis, void *results) {
    JOB_OF_AXIS(elements, elements);
    return run_custom(device, op, job);
}
