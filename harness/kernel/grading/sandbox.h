// Runs this same command under bubblewrap, with no network and none of the user's files.
#pragma once

#include "harness/base/child.h"

// SF_UNSUPPORTED, with the cause, if this system does not allow that. It comes before any run.
sf_status sandbox_prepare(void);

// As run_child. The command starts in the current folder, and of all the user's files sees only
// `shown`, which it cannot change. Whatever it writes or starts ends with it.
sf_status sandbox_run(const char *const *arguments, const char *const *shown,
                      double timeout_seconds, child_result *result);

// First of all in that command.
void sandbox_seal(void);
