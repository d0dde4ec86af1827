// A CPU's runtime often gets a racy kernel right. So before a variant is timed as safe, each of its
// stages has to be clean on the simulated GPU.
#pragma once

#include "harness/measure/cell.h"
#include "sync/catalogue.h"

// The name of a variant with this stage, and otherwise the plainest ones.
const char *plainest_pairing(const sf_stage *stage);

// False, with the finding as the latest error, if the cell's stages or ranking have one. Each is
// looked at once in a process. What the simulated GPU cannot run passes.
bool passes_vetting(cell *self);
