// Which parts of CUDA are built into the simulated GPU, and which it lacks.
#pragma once

#include "kernels/runtime/status.h"

#include <stdbool.h>

// Whether the line includes a header whose contents are there in any case.
bool sf_sim_includes_built_in(const char *line);

// For a text that does not compile: SF_UNSUPPORTED if that may be for something that the simulated
// GPU lacks, and else SF_DEVICE_ERROR.
sf_status sf_sim_explain_refusal(const char *log);
