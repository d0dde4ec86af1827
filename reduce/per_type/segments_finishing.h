// From totals to results, for an operator that does not round.
#pragma once

#include "reduce/per_type/segments_totals.h"

FUNCTION void deliver(sf_segment_job *job, const totals_t *totals, batch_t batch) {
#if ELEMENT_IS_FLOAT && !defined(FINDS_PLACE)
    element_t *restrict results = (element_t *)job->results + batch.first;
    for (index_t i = 0; i < batch.count; i++)
        results[i] = finish(get(totals, batch.at + i), 0).value.real;
#else
    i64 *restrict results = (i64 *)job->results + batch.first;
    u64 statuses = OUTCOME_FINE;
    for (index_t i = 0; i < batch.count; i++) {
        outcome_t outcome = finish(get(totals, batch.at + i), 0);
        results[i] = outcome.value.integer;
        statuses |= outcome.status;
    }
    for (index_t i = 0; statuses != OUTCOME_FINE && i < batch.count; i++)
        if (finish(get(totals, batch.at + i), 0).status != OUTCOME_FINE)
            sf_note_misfit(job, batch.first + i);
#endif
}
