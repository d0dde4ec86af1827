// The one way to start a process. It leads a process group of its own, so Ctrl-C reaches only us,
// and whatever it starts in turn ends with it. It never outlives this process.
#pragma once

#include "kernels/runtime/status.h"

#include <stdbool.h>
#include <sys/types.h>

enum { PROCESS_DESCRIPTORS = 5, NO_DESCRIPTOR = -1 };

typedef struct {
    enum { PROCESS_EXITED, PROCESS_CRASHED, PROCESS_TIMED_OUT } how;
    int code;           // the exit code, or the signal
    bool lacked_memory; // the system killed it for that
} process_ending;

// `program` is looked for on the path; NULL stands for this same command. The
// process gets `descriptors[i]` as its descriptor i; give a copy of a standard one, as GLib closes
// the original. SF_UNSUPPORTED if there is no such program.
sf_status process_start(const char *program, const char *const *arguments,
                        const int descriptors[PROCESS_DESCRIPTORS], pid_t *process);

// Waits so long for it to end by itself, and then kills it.
process_ending process_end(pid_t process, double patience_seconds);

// Of one that crashed, in words.
const char *process_cause(process_ending ending);

// Whether a user or the system ended it, rather than a fault of its own.
bool process_was_stopped(process_ending ending);

// For the handler of a signal that ends this process.
void process_kill_all(void);
