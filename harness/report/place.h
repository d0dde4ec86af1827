// The folder that a report goes into.
#pragma once

#include "kernels/runtime/status.h"

#include <glib.h>

// Passes if a report may write this file. Beside a run of ours every plain file with a report's
// name is ours; anywhere else the content must show it.
sf_status check_report_file(const char *folder, const char *name, const char *extension);

// The same for the five files that every report has.
sf_status check_report_documents(const char *folder);

// The same for all that the report on a sweep of these cells may come to write.
sf_status check_report_place(const char *folder, const GArray *keys);

// Waits until no other report is being written there. Closing the descriptor ends the turn. It is
// negative if the folder does not exist.
int wait_for_turn(const char *folder);
