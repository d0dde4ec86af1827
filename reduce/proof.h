// A compiler may be right about the device's own proof, and still wrong about one kernel.
#pragma once

#include "reduce/piece_plan.h"

// As sf_piece_plan_create, for callers who have no reference to hold the result against. Kernels
// of a built-in operator first have to get known answers right, once per driver.
sf_status sf_proven_plan_create(sf_device *device, const sf_operator *op, const sf_request *request,
                                uint64_t count, sf_piece_plan **plan);
