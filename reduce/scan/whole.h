// Scans of host memory, of any length, on any device.
#pragma once

#include "reduce/scan/plan.h"

// `results` may be `elements` if the plan's variant is `auto`.
sf_status sf_scan_memory(sf_scan_plan *plan, bool is_exclusive, bool continues,
                         const void *elements, uint64_t count, void *results);

// By a plan of `auto` that the device keeps. A sum that does not fit writes nothing.
sf_status sf_scan_whole(sf_device *device, const sf_operator *op, bool is_exclusive,
                        const void *elements, uint64_t count, void *results);
