// What a check concludes about one kernel.
#pragma once

#include "harness/kernel/check/surveying.h"
#include "harness/kernel/check/trials.h"
#include "harness/kernel/findings.h"

// Its texts are interned, and NULL where they do not apply.
typedef struct {
    enum {
        VERDICT_PASS,
        VERDICT_WRONG,
        VERDICT_UNSAFE,
        VERDICT_CRASH,
        VERDICT_TIMEOUT,
        VERDICT_COMPILE_ERROR,
        VERDICT_OVER_LIMIT,
        VERDICT_UNCHECKED,
    } kind;
    const check_request *request;
    const char *kernel;    // if the file has several
    const char *objection; // why the kernel is no reduction; then there is no verdict
    const char *all_names; // of the file's kernels, parted by semicolons
    trials_report on_device;
    unsigned other_sizes[OTHER_SIZES]; // of groups, at which it was right as well; or 0
    const char *note;                  // on a driver that was passed over
    struct {
        const char *explanation;
        const char *device;
        trial trial;
    } failure;
    const char *watcher; // as a sentence names it
    bool is_stopped;     // by the simulated GPU, at a finding
    finding_list findings;
    const char *unchecked; // why races were not checked
    const char *compiler_log;
    const char *replay;
    counted_run counted;
} check_verdict;
