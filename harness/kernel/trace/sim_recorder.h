// The simulated GPU's recorder, in the child process that a trace runs.
#pragma once

#include "kernels/runtime/device.h"
#include "sync/operator.h"

// Does nothing for another device, or if no trace has asked. `op` is where the operator of a user's
// kernel will be by its first launch; NULL for our own kernels.
void trace_watch(sf_device *device, const sf_operator *const *op);
