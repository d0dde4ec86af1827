// The three neurons in f64, with the C library's tan and atan. They are chaotic, so an orbit is
// compared closely for only as long as its rounding errors allow, and long runs by their
// statistics.
#pragma once

#include "harness/measure/cell.h"

enum { POINCARE_ORBITS = 2048, POINCARE_SIDE = 1024, POINCARE_CLOSE_STEPS = 4 };

typedef struct poincare_reference poincare_reference;

// `starts` has a row of POINCARE_ORBITS phases for each neuron. The caller frees the result.
poincare_reference *poincare_follow(const float *starts, uint32_t steps);

// `phases` are those after the last step, laid out like the starts. The histogram has a row for
// each bin of the third neuron's phase, and `side` is a multiple of 8.
bool poincare_agrees(cell *self, const poincare_reference *reference, const float *phases,
                     const uint32_t *histogram, uint32_t side);
