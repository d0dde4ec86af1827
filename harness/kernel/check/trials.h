// The part of a check that runs the kernel, in a process of its own. It reports on standard output,
// a JSON object per line, whose fields replace those of earlier lines:
//   device, built  once the device is open, and the kernel compiled
//   trying         the size and seed of the run that follows
//   wrong          the smallest wrong result so far
// and at the end one of: rejected (the compiler's log), refused (with status), fault, runs.
#pragma once

#include "harness/kernel/check/request.h"

// Followed by one of the three modes, the file, and the options of `check`.
#define TRIALS_COMMAND "check-trials"
#define TRIALS_ON_DEVICE "device"
// Under Oclgrind: a few small sizes on buffers with no slack, and no shrinking.
#define TRIALS_WATCHED "watched"
// One run of the control kernel in the place of the user's.
#define TRIALS_CONTROL "control"

void run_trials(const check_request *request, bool is_watched);

// The explanation of a wrong result where nothing points to a cause.
#define GENERAL_ADVICE                                                                             \
    "Every order of operations gives the same result on this input, so rounding is not the "       \
    "cause. Look for a lost or doubled element, a narrower type, an output slot that is added to " \
    "but never set, or another operator than --op names."
