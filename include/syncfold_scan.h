#ifndef SYNCFOLD_SCAN_H
#define SYNCFOLD_SCAN_H

#include "include/syncfold.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Scans: a running SF_SUM, SF_MIN or SF_MAX, with a result for each element. The results have the
 * elements' type, except that sums of SF_I32 are SF_I64. Sums of floats repeat their bits on one
 * device, and neither stall nor drift. */

/* Result i covers elements 0 to i, or 0 to i - 1. An exclusive scan starts with the identity: zero,
 * the type's highest value for SF_MIN, and its lowest for SF_MAX. */
typedef enum { SF_INCLUSIVE, SF_EXCLUSIVE } sf_scan_kind;

/* In host memory, of any length. `results` may be `elements` if their types are the same, but the
 * two must not overlap otherwise. A sum that does not fit is SF_INVALID, and writes nothing. */
sf_status sf_scan(sf_device *device, sf_op op, sf_type type, sf_scan_kind kind,
                  const void *elements, uint64_t count, void *results);
sf_status sf_scan_custom(sf_device *device, const sf_custom_op *op, sf_scan_kind kind,
                         const void *elements, uint64_t count, void *results);

/* The same in device memory, for up to `capacity` elements and at most 2^32. `variant` is NULL for
 * "auto", or one that `syncfold variants --op scan` lists. */

typedef struct sf_scan_plan sf_scan_plan;

sf_status sf_scan_plan_create(sf_device *device, sf_op op, sf_type type, const char *variant,
                              uint64_t capacity, sf_scan_plan **plan);
sf_status sf_scan_plan_create_custom(sf_device *device, const sf_custom_op *op, const char *variant,
                                     uint64_t capacity, sf_scan_plan **plan);

/* Like sf_plan_enqueue. The offset of `results` counts results, which must not overlap the
 * elements. They mean something only if the status of `outcome` turns out to be SF_OK. If it is
 * SF_INVALID, its integer is the index of the element at which the sum leaves 64 bits. */
sf_status sf_scan_plan_enqueue(sf_scan_plan *plan, sf_scan_kind kind, const sf_input *elements,
                               uint64_t count, const sf_output *results, const sf_output *outcome);

/* NULL is ignored. */
void sf_scan_plan_destroy(sf_scan_plan *plan);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
