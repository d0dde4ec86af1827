#include "harness/measure/segment_check.h"

#include "harness/base/support.h"
#include "harness/data/writer.h"
#include "reduce/reference.h"

#include <inttypes.h>

static sf_reference reference_for(const sf_segment_job *job, sf_segment span) {
    enum { PART = 512 };
    size_t bytes = job->op->element_bytes;
    sf_running_reference running = {job->op, .count = 0};
    for (uint64_t done = 0; done < span.length; done += PART) {
        any_element parts[SF_MAX_INPUTS][PART];
        uint64_t count = sf_least(PART, span.length - done);
        for (unsigned i = 0; i < SF_MAX_INPUTS; i++)
            sf_gather((const char *)job->inputs[i] +
                          (span.begin + done * job->layout.stride) * bytes,
                      bytes, job->layout.stride, count, parts[i]);
        sf_running_reference_add(&running, parts[0], parts[1], count);
    }
    return sf_running_reference_result(&running);
}

bool segments_are_right(const sf_segment_job *job, uint64_t first) {
    number_list results = {sf_segment_result_type(job->op), job->layout.segments, job->results};
    for (uint64_t i = 0; i < results.count; i++) {
        sf_segment span = sf_segment_at(&job->layout, job->offsets, i);
        sf_reference reference = reference_for(job, span);
        if (!sf_reference_judge(&reference, number_at(&results, i), span.length).right) {
            sf_set_error("result %" PRIu64 " is %s, and the reference is %s", first + i,
                         value_text(number_at(&results, i)).text, value_text(reference.value).text);
            return false;
        }
    }
    return true;
}
