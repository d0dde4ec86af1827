// The part of a check that runs the kernel, in a process of its own.
#pragma once

#include "harness/base/numbers.h"
#include "harness/kernel/check/children.h"
#include "harness/kernel/findings.h"

// The modes of TRIALS_COMMAND.
#define TRIALS_ON_DEVICE "device"
// Under Oclgrind, or on the simulated GPU beside a real one: a few small sizes on buffers with no
// slack, and no shrinking.
#define TRIALS_WATCHED "watched"
// One run of the control kernel in the place of the user's.
#define TRIALS_CONTROL "control"
// One run at the size of --limit, on the simulated GPU or under Oclgrind.
#define TRIALS_COUNTED "counted"

enum { MOST_SHOWN = 8 }; // elements of a failing input

typedef struct {
    uint64_t size; // 0 if there is no such trial
    uint32_t seed;
    // The rest is empty unless its result was wrong.
    short_text expected, actual;
    short_text input[MOST_SHOWN];
    size_t shown;    // the elements in `input`: all or none
    char cause[256]; // may be empty even then
} trial;

// The child sends this after every step, so that the last one tells where a crash came. It crosses
// a pipe as it is, and holds no pointer.
typedef struct {
    enum {
        TRIALS_UNFINISHED,
        TRIALS_FINISHED,
        TRIALS_REJECTED, // by the compiler
        TRIALS_FAULTED,  // the device failed during a run
        TRIALS_REFUSED,
    } ending;
    sf_status status;
    char device_id[24], device_name[128]; // once it is open
    char all_names[SF_PLAIN_NAMES_BYTES]; // of the file's kernels, if they are known
    bool is_built;
    kernel_contract
        contract; // once it is; a variant has only a name, an operator, a type and a size
    unsigned runs;
    trial latest;         // to have begun
    trial wrong;          // the smallest so far
    sf_sim_counts counts; // in that mode
    // Of the simulated GPU.
    bool is_on_sim;
    bool is_right_in_lock_step; // it is tried only after a finding of that kind
    unsigned fresh_findings;    // follow this report in the pipe
} trials_report;

// In the child.
void run_trials(const check_request *request, const char *mode);

// In its parent. Returns the message of an ending that is a failure, or the compiler's log.
// It adds the simulated GPU's findings to the list.
const char *read_trials_report(const child_result *child, trials_report *report,
                               finding_list *findings);
