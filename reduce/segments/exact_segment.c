// The last resort for a sum of floats.
#include "reduce/exact_slots.h"
#include "reduce/segments/loops.h"

#include <string.h>

enum { GATHERED = 1024 };

double sf_exact_segment(const sf_segment_job *job, uint64_t segment) {
    static sf_fold *const folds[SF_MAX_INPUTS][SF_TYPE_COUNT] = {
        {[SF_F32] = sf_exact_sum_i32, [SF_F64] = sf_exact_sum_i64},
        {[SF_F32] = sf_exact_dot_i32, [SF_F64] = sf_exact_dot_i64}};
    const sf_operator *op = job->op;
    sf_segment span = sf_segment_at(&job->layout, job->offsets, segment);
    uint64_t stride = job->layout.stride;
    uint64_t most = stride == 1 ? MOST_ELEMENTS_IN_SLOTS : GATHERED;
    sf_long_sum sum = {0};
    for (uint64_t done = 0; done < span.length; done += most) {
        uint64_t count = sf_least(most, span.length - done);
        double gathered[SF_MAX_INPUTS][GATHERED];
        const void *inputs[SF_MAX_INPUTS] = {gathered[0], gathered[op->inputs - 1]};
        for (unsigned i = 0; i < op->inputs; i++) {
            const char *first =
                (const char *)job->inputs[i] + (span.begin + done * stride) * op->element_bytes;
            if (stride == 1)
                inputs[i] = first;
            else
                sf_gather(first, op->element_bytes, stride, count, gathered[i]);
        }
        int64_t slots[SLOTS_FOR(64, SF_MAX_INPUTS)];
        memset(slots, 0, sf_slot_count(op) * sizeof *slots);
        folds[op->inputs - 1][op->type](inputs, 0, count, slots);
        sf_long_sum_add_slots(&sum, op, slots, 1);
    }
    return sf_long_sum_round(&sum, op->type);
}
