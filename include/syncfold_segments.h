/* Reductions of segments, and along an axis of an array. */
#ifndef SYNCFOLD_SEGMENTS_H
#define SYNCFOLD_SEGMENTS_H

#include "include/syncfold.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Segments and axes in host memory. Each result is what sf_reduce, sf_dot or sf_reduce_custom gives
 * for that segment alone, so an index counts from the segment's start. Indices and all integer
 * results are int64_t, and the others have the elements' type. `results` overlaps no input, and a
 * call that fails leaves it as it was. */

/* Segment i holds the elements from offsets[i] up to offsets[i + 1]. The `segments` + 1 offsets
 * start at 0, never fall, and do not pass `count`. */
sf_status sf_reduce_segments(sf_device *device, sf_op op, sf_type type, const void *elements,
                             uint64_t count, const uint64_t *offsets, uint64_t segments,
                             void *results);
sf_status sf_dot_segments(sf_device *device, sf_type type, const void *left, const void *right,
                          uint64_t count, const uint64_t *offsets, uint64_t segments,
                          void *results);
sf_status sf_reduce_segments_custom(sf_device *device, const sf_custom_op *op, const void *elements,
                                    uint64_t count, const uint64_t *offsets, uint64_t segments,
                                    void *results);

/* The array is in C order, and `shape` has the lengths of its `axes`. The results have that shape
 * without `axis`, which counts from the end if it is negative, as in NumPy. */
sf_status sf_reduce_axis(sf_device *device, sf_op op, sf_type type, const void *elements,
                         const uint64_t *shape, unsigned axes, int axis, void *results);
sf_status sf_dot_axis(sf_device *device, sf_type type, const void *left, const void *right,
                      const uint64_t *shape, unsigned axes, int axis, void *results);
sf_status sf_reduce_axis_custom(sf_device *device, const sf_custom_op *op, const void *elements,
                                const uint64_t *shape, unsigned axes, int axis, void *results);

/* The same in device memory. A sum or dot product of floats repeats its bits and never overflows on
 * the way, but is correctly rounded only on the host. */

typedef struct sf_segment_plan sf_segment_plan;

/* For runs on up to `capacity` elements, at most 2^32, and as many segments, fewer than 2^31.
 * `strategy` is NULL for "auto", or "thread", "warp", "group" or "even". */
sf_status sf_segment_plan_create(sf_device *device, sf_op op, sf_type type, const char *strategy,
                                 uint64_t capacity, sf_segment_plan **plan);
sf_status sf_segment_plan_create_custom(sf_device *device, const sf_custom_op *op,
                                        const char *strategy, uint64_t capacity,
                                        sf_segment_plan **plan);

/* Like sf_plan_enqueue. The offsets are uint64_t on the device, and `shape` is on the host. The
 * results mean something only if the status of `outcome` turns out to be SF_OK. If it is
 * SF_INVALID, the outcome's integer is the first segment at fault. */
sf_status sf_segment_plan_enqueue(sf_segment_plan *plan, const sf_input *inputs, uint64_t count,
                                  const sf_input *offsets, uint64_t segments,
                                  const sf_output *results, const sf_output *outcome);
sf_status sf_segment_plan_enqueue_axis(sf_segment_plan *plan, const sf_input *inputs,
                                       const uint64_t *shape, unsigned axes, int axis,
                                       const sf_output *results, const sf_output *outcome);

/* NULL is ignored. */
void sf_segment_plan_destroy(sf_segment_plan *plan);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
