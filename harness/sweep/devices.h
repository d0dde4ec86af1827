// Finding the devices of a sweep that runs on all of them.
#pragma once

#include "harness/sweep/link.h"

// Puts the others between the chosen device and the host, as ask_for_devices gave them. One that
// does not open, or crashes or hangs a worker in opening, is named on standard error and left out.
sf_status add_other_devices(worker_link *link, json_t *devices);
