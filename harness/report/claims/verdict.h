// A claim, held against a run's rows.
#pragma once

#include "harness/measure/statistics.h"
#include "harness/report/claims/claims.h"

#include <jansson.h>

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

// With no `device`, only the published figures are filled in.
judgement judge_claim(const claim *finding, const json_t *rows, const char *device);

const char *verdict_text(verdict outcome);
