// A claim, held against a run's rows.
#pragma once

#include "harness/data/grouping.h"
#include "harness/experiments/tables/claim.h"
#include "harness/measure/statistics.h"

typedef enum { NOT_MEASURED, HOLDS, DOES_NOT_HOLD } verdict;

// One condition at one size.
typedef struct {
    const condition *rule;
    uint64_t n;
    verdict outcome;
    summary ratio;
    double published; // 0 if the source has none
} evidence;

typedef struct {
    // One size that fails refutes the claim. It holds only if every size was measured.
    verdict outcome;
    size_t count;
    size_t measured;
    evidence points[MOST_CONDITIONS * MOST_CLAIM_SIZES];
} judgement;

// The rows that are ok, by batch and device. They must outlast it.
grouping index_timed_rows(const GPtrArray *rows);

// With no `device`, only the published figures are filled in.
judgement judge_claim(const char *experiment, const claim *finding, const grouping *timed,
                      const char *device);
// The parameters of the rows that it is about.
const value_list *params_of(const condition *rule);

const char *verdict_text(verdict outcome);
