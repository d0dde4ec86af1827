// Whose run.json and rows.jsonl a folder has.
#pragma once

#include "kernels/runtime/status.h"

#include <stdbool.h>

bool has_our_header(const char *folder);
bool has_finished_header(const char *folder);

// Passes if each of the two is absent or ours. A sweep moves them, so a link is never ours.
sf_status check_run_files(const char *folder);
