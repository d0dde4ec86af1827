// What `auto` does on the host where the calling thread alone beats a plan.
#pragma once

#include "pointer_jump/engine.h"

typedef struct {
    const u32 *links;
    const void *weights;
    void *results; // may be the links or the weights
    u32 count;
    u32 mode;
    sf_device *host;
    sf_buffer *room; // for scratch, which grows as needed
} sf_lone_job;

// These return the name of the method that did the job. Or else they return NULL and leave the
// results as they were, which they also do if the input is at fault.
typedef const char *sf_lone_method(const sf_lone_job *job);
sf_lone_method sf_rank_alone_i32, sf_rank_alone_i64, sf_rank_alone_f64;
sf_lone_method sf_sum_alone_i32, sf_sum_alone_i64, sf_sum_alone_f64;

static inline const char *sf_solve_alone(sf_jump_task task, const sf_lone_job *job) {
    static sf_lone_method *const methods[] = {[SF_RANKS] = sf_rank_alone_i32,
                                              [SF_ROOTS] = sf_rank_alone_i32,
                                              [SF_I64_WEIGHTED_RANKS] = sf_rank_alone_i64,
                                              [SF_F64_WEIGHTED_RANKS] = sf_rank_alone_f64,
                                              [SF_SUBTREE_SIZES] = sf_sum_alone_i32,
                                              [SF_I64_SUBTREE_SUMS] = sf_sum_alone_i64,
                                              [SF_F64_SUBTREE_SUMS] = sf_sum_alone_f64};
    return methods[task](job);
}
