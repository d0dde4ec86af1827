#pragma once

#include "harness/measure/cell.h"

// Runs the key's variant on a short input under Oclgrind. It is `wrong` if that finds anything, and
// gets no time in any case.
extern const cell_functions detector_cell;
