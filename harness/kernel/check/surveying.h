// A survey in a process of its own, under the kernel's watcher.
#pragma once

#include "harness/kernel/check/request.h"
#include "harness/kernel/survey/survey.h"

// Modes of TRIALS_COMMAND. The second leaves out the other group sizes.
#define SURVEY_IN_FULL "survey"
#define SURVEY_IN_BRIEF "brief-survey"

typedef struct {
    enum {
        SURVEY_IMPOSSIBLE, // the watcher is missing, or cannot compile the kernel
        SURVEY_UNFINISHED, // the kernel hung or crashed in a probe
        SURVEY_REFUSED,
        SURVEY_FINISHED,
    } ending;
    bool is_built; // by the watcher's compiler
    sf_status status;
    char message[512];
    char all_names[SF_PLAIN_NAMES_BYTES]; // of the file's kernels; "" if they are not known
    survey_result result;
} survey_report;

// In the child.
void run_survey(const check_request *request, const char *mode);

// In its parent.
void survey_in_child(const check_request *request, const char *mode, survey_report *report);

// For `reduce` and `sweep`: the file gets the contract of its kernel, if a survey can find that.
void survey_for_running(kernel_file *file, const char *op);
