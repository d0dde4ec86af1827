// The counts of docs/simulator.md, for a run on the simulated GPU or under Oclgrind.
#pragma once

#include "harness/kernel/limits/counter.h"
#include "kernels/runtime/sim/sim.h"

// In a process that runs under Oclgrind with the plugin `counter`.
sf_status listen_to_oclgrind(counter_listener *own);

// From now on, the device's launches are added to `*counts`, which starts as zeros.
sf_status start_counting(sf_device *device, const sf_sim_counts **counts);
