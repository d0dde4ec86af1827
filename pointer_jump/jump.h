// Ranks, roots and subtree sums of lists, sets of lists and forests.
//
// next[i] is an i32: node i's successor or parent, or -1 or i itself for a tail or root. A rank is
// the distance to that root. With weights it is their sum on the way: the node's own, but not the
// root's. A subtree's sum has the weights of its top node and of all below that.
#pragma once

#include "kernels/runtime/device.h"
#include "sync/operator.h"

// A word has to hold a node's index, or its place in a sublist, beside a flag.
#define SF_MAX_NODES (UINT64_C(1) << 30)

// An Euler tour has two stops for each node.
#define SF_MAX_SUBTREE_NODES (SF_MAX_NODES / 2)

enum { SF_JUMP_TASKS = SF_F64_SUBTREE_SUMS + 1 };

static inline sf_type sf_jump_result_type(sf_jump_task task) {
    static const sf_type types[SF_JUMP_TASKS] = {SF_I32, SF_I32, SF_I64, SF_F64,
                                                 SF_I32, SF_I64, SF_F64};
    return types[task];
}

static inline bool sf_jump_sums_subtrees(sf_jump_task task) { return task >= SF_SUBTREE_SIZES; }

// The task that adds up weights of this type, or counts nodes for SF_I32.
static inline sf_jump_task sf_jump_task_for(bool sums_subtrees, sf_type type) {
    if (sums_subtrees)
        return type == SF_I32   ? SF_SUBTREE_SIZES
               : type == SF_I64 ? SF_I64_SUBTREE_SUMS
                                : SF_F64_SUBTREE_SUMS;
    return type == SF_I32   ? SF_RANKS
           : type == SF_I64 ? SF_I64_WEIGHTED_RANKS
                            : SF_F64_WEIGHTED_RANKS;
}

static inline bool sf_jump_has_weights(sf_jump_task task) {
    return sf_jump_result_type(task) != SF_I32;
}

// Of the latest run.
typedef struct {
    const char *method; // what `auto` chose, or else the variant
    unsigned rounds;    // of jumps over all active nodes, at any level
    uint64_t jumps;     // links followed
    uint64_t scratch_bytes;
} sf_jump_facts;

typedef struct {
    const char *name;
    const char *lesson;
    bool on_host; // and nowhere else
} sf_jump_lesson;

// NULL past the last, or for an unknown name. Subtree sums have variants of their own.
const sf_jump_lesson *sf_task_variant_at(sf_jump_task task, size_t position);
const sf_jump_lesson *sf_task_variant_find(sf_jump_task task, const char *name);
// Those of ranks and roots.
const sf_jump_lesson *sf_jump_variant_at(size_t position);
const sf_jump_lesson *sf_jump_variant_find(const char *name);

// SF_UNSUPPORTED, with the reason, if the device or the task rules the variant out.
sf_status sf_jump_check(const sf_device_info *device, sf_jump_task task, const char *variant);

// The source of all the steps that a variant takes. The caller frees it.
sf_status sf_jump_source(const sf_device_info *device, sf_jump_task task, const char *variant,
                         char **source);

// A plan keeps the kernels and scratch buffers of the variants that have run on it.
sf_status sf_jump_create(sf_device *device, sf_jump_task task, uint64_t count, sf_jump_plan **plan);
sf_status sf_jump_resize(sf_jump_plan *plan, uint64_t count);
// In a hurry, `claims` counts no jumps.
void sf_jump_hurry(sf_jump_plan *plan, bool is_in_a_hurry);
uint64_t sf_jump_held_bytes(const sf_jump_plan *plan);
void sf_jump_destroy(sf_jump_plan *plan);
const sf_jump_facts *sf_jump_describe(const sf_jump_plan *plan);

// The buffers are whole ones on the plan's device; `weights` is NULL for a task without. A cycle, a
// link out of range or a rank that does not fit is SF_INVALID, and the message names a node. A
// variant's first run compiles and allocates.
sf_status sf_jump_run(sf_jump_plan *plan, const char *variant, const sf_buffer *next,
                      const sf_buffer *weights, const sf_buffer *results);

// The first compiles and allocates for up to the plan's count. The plan then serves the second
// alone, which never waits, and leaves an sf_outcome on the device.
sf_status sf_jump_prepare_queue(sf_jump_plan *plan);
sf_status sf_jump_enqueue(sf_jump_plan *plan, const sf_buffer *next, const sf_buffer *weights,
                          uint64_t count, const sf_buffer *results, const sf_buffer *outcome);

// Fills the scratch buffers with poison.
sf_status sf_jump_poison(sf_jump_plan *plan);

// All of that in one call, on host memory. A failure leaves `results` as they were.
sf_status sf_jump_solve(sf_device *device, sf_jump_task task, const char *variant,
                        const int32_t *next, const void *weights, uint64_t count, void *results);
