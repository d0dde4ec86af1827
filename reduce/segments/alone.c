// One segment on the calling thread, by the loops for whole arrays.
#include "reduce/host.h"
#include "reduce/segments/loops.h"
#include "reduce/sums.h"

#include <math.h>

static void point_at(const sf_segment_job *job, uint64_t element,
                     const void *inputs[SF_MAX_INPUTS]) {
    for (int i = 0; i < SF_MAX_INPUTS; i++)
        inputs[i] = (const char *)job->inputs[i] + element * job->op->element_bytes;
}

static double exact_sum(const sf_segment_job *job, sf_segment span) {
    enum { GATHERED = 1024, IN_PLACE = 1 << 28 };
    const sf_operator *op = job->op;
    uint64_t stride = job->layout.stride, most = stride == 1 ? IN_PLACE : GATHERED;
    sf_long_sum sum = {0};
    for (uint64_t done = 0; done < span.length; done += most) {
        uint64_t count = sf_least(most, span.length - done);
        double gathered[SF_MAX_INPUTS][GATHERED];
        const void *inputs[SF_MAX_INPUTS];
        point_at(job, span.begin + done * stride, inputs);
        for (unsigned i = 0; stride > 1 && i < SF_MAX_INPUTS && i < op->inputs; i++) {
            sf_gather(inputs[i], op->element_bytes, stride, count, gathered[i]);
            inputs[i] = gathered[i];
        }
        sf_long_sum_add_range(&sum, op, inputs, 0, count);
    }
    return sf_long_sum_round(&sum, op->type);
}

static double rounded_sum(const sf_segment_job *job, sf_segment span, const void *const *inputs) {
    const sf_bounded_sum *bounded = sf_bounded_form(job->op);
    sf_accumulator total;
    double rounded;
    if (job->layout.stride > 1)
        return exact_sum(job, span);
    bounded->op.fold_vector(inputs, 0, span.length, &total);
    bool is_known = (bounded->settle(&total, span.length, &rounded) && isfinite(rounded)) ||
                    bounded->is_special(&total, &rounded);
    return is_known ? rounded : exact_sum(job, span);
}

void sf_note_misfit(sf_segment_job *job, uint64_t segment) {
    uint64_t first = __atomic_load_n(&job->first_misfit, __ATOMIC_RELAXED);
    while (segment < first &&
           !__atomic_compare_exchange_n(&job->first_misfit, &first, segment, true, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED))
        continue;
}

void sf_reduce_alone(sf_segment_job *job, uint64_t segment) {
    const sf_operator *op = job->op;
    sf_segment span = sf_segment_at(&job->layout, job->offsets, segment);
    sf_value value = {.type = sf_segment_result_type(op)};
    const void *inputs[SF_MAX_INPUTS];
    point_at(job, span.begin, inputs);
    if (span.length && op->rounds) {
        value.real = rounded_sum(job, span, inputs);
    } else if (span.length) {
        sf_accumulator total;
        op->fold_vector(inputs, 0, span.length, &total);
        if (op->finish(&total, &value) != SF_OK)
            sf_note_misfit(job, segment);
    }
    sf_store_result(job->results, segment, value);
}
