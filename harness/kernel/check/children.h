// A check compiles and runs a kernel only in child processes, each with a limit on time and memory.
#pragma once

#include "harness/base/child.h"
#include "harness/kernel/check/request.h"

// Followed by a mode, and the options and file of `check`.
#define TRIALS_COMMAND "check-trials"

// The watcher is Oclgrind for OpenCL, and the simulated GPU for CUDA.
typedef enum { NO_WATCHER, WATCHER_LISTENS, WATCHER_SEEKS_RACES, WATCHER_SEEKS_ALL } watcher_use;

// It runs to its end. `contract` may be NULL, and takes the place of the request's pins.
sf_status start_trials(const check_request *request, const char *mode, watcher_use use,
                       const kernel_contract *contract, child_result *child);

// In the child: takes that contract over, and quiets the process.
void become_child(check_request *request);
void send_to_parent(const void *bytes, size_t count);
