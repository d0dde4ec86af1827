// From runs to the findings and the words of a verdict.
#pragma once

#include "harness/kernel/check/runs.h"
#include "harness/kernel/check/verdict.h"

// Those of a watcher's findings that count.
finding_list faults_of(const trial_run *watched, bool is_wrong);
void take_findings(check_verdict *verdict, const finding_list *list);

// These set the verdict's kind. The run was wrong or did not finish.
void take_failure(check_verdict *verdict, const trial_run *run);
void take_rejection(check_verdict *verdict, const char *log);
