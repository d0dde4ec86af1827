// Finding the devices of a sweep, through a worker.
#pragma once

#include "harness/sweep/link.h"

// Appends the chosen device to an array of run_device, and after it the host if that is another.
sf_status ask_for_devices(worker_link *link, const char *id, GArray *devices);

// Puts the others between those two. One that does not open, or crashes or hangs a worker in
// opening, is named on standard error and left out.
sf_status add_other_devices(worker_link *link, GArray *devices);
