// The counts of docs/simulator.md, for a run on the simulated GPU or under Oclgrind.
#pragma once

#include "kernels/runtime/sim/sim.h"

// For the parent: what lets a child under Oclgrind count. NULL ends them.
const char *const *counting_oclgrind_options(void);

// From now on, the device's launches are added to `*counts`, which starts as zeros.
sf_status start_counting(sf_device *device, const sf_sim_counts **counts);
