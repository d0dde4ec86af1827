// One child's trials, and how they ended.
#pragma once

#include "harness/kernel/check/trials.h"

typedef struct {
    trials_report report;
    const char *message;
    process_ending ending;
    bool outgrew_memory;
    const char *complaint; // of a lack of disk or memory; may be NULL
    finding_list findings; // the watcher's
} trial_run;

// SF_UNSUPPORTED if the watcher is not installed.
sf_status run_in_child(const check_request *request, const kernel_contract *contract,
                       const char *mode, watcher_use use, trial_run *run);

// As a sentence names it.
const char *watcher_of(const check_request *request);

bool has_finished(const trial_run *run);
bool has_hung(const trial_run *run);
bool has_failed(const trial_run *run); // it was wrong, or did not finish
// The finding after which the simulated GPU could not go on; NULL if there is none.
const finding *stopping_finding(const trial_run *run);
// Why a watcher did not follow its runs to their end; NULL if it did.
const char *why_unfinished(const trial_run *watched);

// Before a crash is held against the kernel, the machine must show that it can run one at that
// size. This fails if it cannot.
sf_status check_machine(check_request request, const kernel_contract *contract, watcher_use use,
                        const trial_run *run);
