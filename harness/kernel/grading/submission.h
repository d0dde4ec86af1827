// The check of one file, by another run of this command.
#pragma once

#include "harness/base/child.h"

// Followed by the options of `check`, the name that the user called the command by, and the file.
#define SUBMISSION_COMMAND "check-submission"

typedef struct {
    char *const *paths;
    size_t count;
    const char *const *options;      // of `check`, as the user gave them; NULL ends them
    const char *const *open_folders; // which every file may read; likewise
    double timeout_seconds;          // of a check's runs on one device
    unsigned jobs;
    bool is_sandboxed;
    bool is_csv;
    bool has_counts;
} grading_request;

typedef struct {
    int code;             // that `check` gives for the file alone
    bool is_late;         // the check itself had to be stopped
    const char *trouble;  // why the check gave no output; else NULL
    const char *withheld; // a sentence on a file that the sandbox hid; may be NULL
    child_result child;
} submission_result;

// Any thread may call it. Release the child's result.
submission_result check_submission(const grading_request *request, size_t position);
